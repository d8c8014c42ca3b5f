package dev.assay.load;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.assay.secret.RecordTexts;
import dev.assay.suite.Agent;
import dev.assay.suite.Suite;
import java.io.File;
import java.nio.file.Path;

/** An agent's paths start where it was written, which need not be its suite's folder. */
public final class AgentPaths {
  private AgentPaths() {}

  /** The same agent for a suite in another folder. The way there is the same in every checkout. */
  static Agent moved(Agent agent, Path from, Path to) {
    String way = Discovery.real(to).relativize(start(agent, from)).toString().replace('\\', '/');
    return agent.writtenIn(way.isEmpty() ? null : way);
  }

  /** Equal for two suites' agents if they are written alike and name the same files. */
  public static Agent resolved(Agent agent, Suite suite) {
    Path start = start(agent, folderOf(suite));
    return (Agent)
        RecordTexts.replace(
            (Record) agent.writtenIn(null),
            text -> {
              String filled = text.replace("{{suite}}", start.toString());
              File file =
                  new File(filled).isAbsolute()
                      ? new File(filled)
                      : new File(start.toFile(), filled);
              return filled.contains("/") && file.exists()
                  ? Discovery.real(file.toPath()).toString()
                  : filled;
            });
  }

  static Path folderOf(Suite suite) {
    return requireNonNull(Path.of(suite.file()).getParent());
  }

  private static Path start(Agent agent, Path suiteFolder) {
    return Discovery.real(suiteFolder).resolve(requireNonNullElse(agent.folder(), "")).normalize();
  }
}
