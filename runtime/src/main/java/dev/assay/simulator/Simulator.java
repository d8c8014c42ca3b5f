package dev.assay.simulator;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.attempt.SimulatorLog;
import dev.assay.check.ToolSchema;
import dev.assay.process.Child;
import dev.assay.suite.Simulation;
import dev.assay.value.Json;
import dev.assay.value.JsonPatterns;
import dev.assay.value.Regex;
import dev.assay.value.Verdict;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.BiPredicate;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.jspecify.annotations.Nullable;

/** The stand-in for a live system during one attempt. It starts afresh, and logs every call. */
public final class Simulator implements AutoCloseable {
  private static final Pattern ARGUMENT = Pattern.compile("\\{\\{input(\\.[\\w.-]+)}}");

  private final Simulation simulation;
  private final @Nullable OwnServer server;
  private final List<Offer> offers;
  private final List<SimulatorLog.Entry> calls = new ArrayList<>();
  private final IdentityHashMap<Simulation.Reply, Integer> given = new IdentityHashMap<>();
  private final List<AutoCloseable> services = new ArrayList<>();
  private @Nullable String url;
  private volatile boolean listed;

  /** Why a call may have got the wrong reply, if one may. The attempt is then an error. */
  private @Nullable String undecided;

  /** A tool as a model is told of it. */
  public record Offer(String name, String description, JsonNode schema) {}

  /** Takes the user's own MCP server, if the simulation names one. */
  public Simulator(Simulation simulation, @Nullable Child ownServer) throws IOException {
    this.simulation = simulation;
    server = ownServer == null ? null : new OwnServer(ownServer);
    offers =
        server != null
            ? server.connect()
            : simulation.tools().stream()
                .map(
                    tool ->
                        new Offer(
                            tool.name(), tool.description(), Json.parseOrMissing(tool.schema())))
                .toList();
  }

  /** The tools, for an agent that is about to be told of them. */
  public List<Offer> list() {
    listed = true;
    return offers;
  }

  public boolean offersTools() {
    return simulation.offersTools();
  }

  /** The address at which the tools are served over MCP. */
  public synchronized String url() throws IOException {
    if (url == null) {
      var endpoint = new McpEndpoint(this, offers);
      services.add(endpoint);
      url = endpoint.url();
    }
    return url;
  }

  /**
   * Writes the stand-in programs.
   *
   * @param mailbox a folder that the agent's commands can write to
   * @return the folder to put first on the PATH, if there are any
   */
  public synchronized Optional<Path> install(Path bin, Path mailbox) throws IOException {
    if (simulation.programs().isEmpty()) {
      return Optional.empty();
    }
    if (!Files.exists(bin)) {
      services.add(new StandInPrograms(this, simulation.programs(), bin, mailbox));
    }
    return Optional.of(bin);
  }

  /** Calls a tool. Arguments that its schema refuses reach no reply. */
  public synchronized SimulatorLog.Entry call(String name, JsonNode arguments) {
    Offer offer =
        offers.stream().filter(candidate -> candidate.name.equals(name)).findFirst().orElseThrow();
    BiFunction<SimulatorLog.Result, String, SimulatorLog.Entry> log =
        (result, output) ->
            record(
                new SimulatorLog.Entry(
                    name, false, arguments.toString(), result, output, lookUps().contains(name)));
    Verdict fit = ToolSchema.apply(offer.schema.toString(), arguments);
    if (fit instanceof Verdict.Failed) {
      return log.apply(SimulatorLog.Result.REJECTED, "Invalid arguments: " + fit.detail());
    }
    // The user's own server checks its arguments itself.
    if (fit instanceof Verdict.Errored && server == null) {
      undecided = fit.detail();
    }
    Simulation.Reply reply =
        server != null
            ? server.call(name, arguments)
            : choose(
                simulation.tools().get(offers.indexOf(offer)).replies(),
                when -> decide(() -> JsonPatterns.includes(arguments, Json.parseOrMissing(when))),
                (after, earlier) -> earlier.name().equals(after));
    return log.apply(
        reply.exit() == 0 ? SimulatorLog.Result.OK : SimulatorLog.Result.FAILED,
        server != null
            ? reply.output() + reply.errors()
            : ARGUMENT
                .matcher(reply.output() + reply.errors())
                .replaceAll(
                    place -> {
                      JsonNode value = arguments.at(place.group(1).replace('.', '/'));
                      return Matcher.quoteReplacement(
                          value.isContainerNode() ? value.toString() : value.asText());
                    }));
  }

  synchronized Simulation.Reply run(Simulation.Program program, List<String> arguments) {
    String joined = String.join(" ", arguments);
    Simulation.Reply reply =
        choose(
            program.replies(),
            when -> matches(when, joined),
            (after, earlier) ->
                matches(after, earlier.program() ? earlier.arguments() : earlier.name()));
    SimulatorLog.Result result =
        reply.exit() == 0
            ? SimulatorLog.Result.OK
            : reply.exit() == program.rejectsWith()
                ? SimulatorLog.Result.REJECTED
                : SimulatorLog.Result.FAILED;
    record(
        new SimulatorLog.Entry(
            program.name(),
            true,
            (program.name() + " " + joined).strip(),
            result,
            reply.output() + reply.errors(),
            program.lookUp() != null && matches(program.lookUp(), joined)));
    return reply;
  }

  public synchronized SimulatorLog log() {
    return new SimulatorLog(
        offers.stream().map(Offer::name).toList(),
        lookUps(),
        simulation.programs().stream().map(Simulation.Program::name).toList(),
        listed,
        calls,
        breakdown());
  }

  private List<String> lookUps() {
    return simulation.server() != null
        ? simulation.server().lookUps()
        : simulation.tools().stream()
            .filter(Simulation.Tool::lookUp)
            .map(Simulation.Tool::name)
            .toList();
  }

  private Simulation.Reply choose(
      List<Simulation.Reply> replies,
      Predicate<String> fits,
      BiPredicate<String, SimulatorLog.Entry> follows) {
    for (Simulation.Reply reply : replies) {
      String after = reply.after();
      if ((reply.when() == null || fits.test(reply.when()))
          && (after == null
              || calls.stream()
                  .anyMatch(
                      earlier ->
                          earlier.result() == SimulatorLog.Result.OK
                              && follows.test(after, earlier)))
          && (reply.times() == null || given.getOrDefault(reply, 0) < reply.times())) {
        given.merge(reply, 1, Integer::sum);
        return reply;
      }
    }
    return failure("Nothing was found for these arguments.");
  }

  static Simulation.Reply failure(String message) {
    return new Simulation.Reply(null, null, null, "", message, 1);
  }

  private SimulatorLog.Entry record(SimulatorLog.Entry entry) {
    calls.add(entry);
    return entry;
  }

  private boolean matches(String pattern, String text) {
    return decide(() -> Regex.compile(pattern, false).find(text).isPresent());
  }

  private boolean decide(BooleanSupplier match) {
    try {
      return match.getAsBoolean();
    } catch (Regex.TooCostlyException | PatternSyntaxException e) {
      undecided = e.getMessage();
      return false;
    }
  }

  private @Nullable String breakdown() {
    if (server != null && server.breakdown() != null) {
      return "the case's MCP server failed: " + server.breakdown();
    }
    return undecided == null ? null : "no simulated reply could be chosen: " + undecided;
  }

  @Override
  public void close() throws IOException {
    try (server) {
      for (AutoCloseable service : services) {
        service.close();
      }
    } catch (Exception e) {
      throw new IOException("the simulator could not be stopped", e);
    }
  }
}
