package dev.assay.suite;

import dev.assay.value.Digest;
import dev.assay.value.Stored;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The tools and programs that stand in for a live system. JSON values are held as text.
 *
 * @param server the user's own MCP server, in place of {@code tools}
 */
@Stored("Simulation")
public record Simulation(List<Tool> tools, @Nullable Server server, List<Program> programs) {
  public Simulation {
    tools = List.copyOf(tools);
    programs = List.copyOf(programs);
  }

  /** A tool. One that only looks things up verifies no recovery. */
  @Stored("Tool")
  public record Tool(
      String name, String description, String schema, boolean lookUp, List<Reply> replies) {
    public Tool {
      replies = List.copyOf(replies);
    }
  }

  /**
   * A stand-in executable.
   *
   * @param rejectsWith the exit code that means a call was rejected before anything was sent
   * @param lookUp a pattern for the arguments of calls that only look things up
   */
  @Stored("Program")
  public record Program(
      String name, int rejectsWith, @Nullable String lookUp, List<Reply> replies) {
    public Program {
      replies = List.copyOf(replies);
    }
  }

  /**
   * The first reply that fits is given.
   *
   * @param when for a tool, arguments that the call must include; for a program, a pattern for them
   * @param after fits only once this has succeeded: a tool's name, or a pattern for a program's
   *     command line
   * @param times fits only this often
   * @param exit not 0 for a fault
   */
  @Stored("Reply")
  public record Reply(
      @Nullable String when,
      @Nullable String after,
      @Nullable Integer times,
      String output,
      String errors,
      int exit) {}

  /**
   * A command that serves MCP on its standard streams, and the digest of the files that it names.
   */
  @Stored("Server")
  public record Server(
      List<String> command, Map<String, String> env, List<String> lookUps, Digest files) {
    public Server {
      command = List.copyOf(command);
      env = Collections.unmodifiableMap(new TreeMap<>(env));
      lookUps = List.copyOf(lookUps);
    }
  }

  public boolean offersTools() {
    return !tools.isEmpty() || server != null;
  }
}
