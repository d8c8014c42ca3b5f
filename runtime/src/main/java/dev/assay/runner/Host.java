package dev.assay.runner;

import dev.assay.process.Environment;
import dev.assay.process.Launch;
import dev.assay.process.Processes;
import dev.assay.process.Programs;
import dev.assay.process.RecentAnswers;
import dev.assay.provider.HttpSender;
import dev.assay.secret.KnownSecrets;
import dev.assay.simulator.Simulator;
import dev.assay.suite.Agent;
import dev.assay.suite.AgentAndModel;
import dev.assay.suite.Simulation;
import dev.assay.suite.Vars;
import dev.assay.value.ProblemException;
import dev.assay.value.Words;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What runners need from the machine.
 *
 * @param suiteFolder where the suite's relative paths start
 */
public record Host(
    Processes processes,
    HttpSender web,
    Environment environment,
    Path suiteFolder,
    RecentAnswers answers)
    implements AutoCloseable {
  public static Host of(Map<String, String> variables, KnownSecrets secrets, Path suiteFolder) {
    var environment = new Environment(variables, secrets);
    return new Host(
        new Processes(),
        new HttpSender(environment::get),
        environment,
        suiteFolder,
        new RecentAnswers());
  }

  /** The same programs and connections, with other remembered answers. */
  public Host with(RecentAnswers others) {
    return new Host(processes, web, environment, suiteFolder, others);
  }

  /** The same machine for one agent, whose paths start where it was written. */
  public Host of(AgentAndModel performer) {
    Path folder = folderOf(performer.agent(), suiteFolder);
    // Only a CLI's settings mean the same in every folder, once its program is found.
    List<Object> subject = List.of(performer, performer.agent() instanceof Agent.Cli ? "" : folder);
    return new Host(processes, web, environment, folder, answers.about(subject));
  }

  /** The folder at which the paths in an agent's settings start. */
  public static Path folderOf(Agent agent, Path suiteFolder) {
    String way = agent.folder();
    if (way == null) {
      return suiteFolder;
    }
    try {
      return suiteFolder.toRealPath().resolve(way).normalize();
    } catch (IOException e) {
      // A run can be resumed after its suite is gone.
      return suiteFolder.resolve(way).normalize();
    }
  }

  /** Finds a program that a suite names, or that is on the PATH. */
  public Optional<Path> find(String program, Map<String, String> variables) {
    return Programs.find(
        program.replace("{{suite}}", suiteFolder.toString()), suiteFolder, variables);
  }

  /**
   * Starts a simulation. The user's own MCP server works in this folder, with their environment.
   */
  public Simulator simulate(Simulation simulation, Path folder) throws IOException {
    Simulation.Server server = simulation.server();
    if (server == null) {
      return new Simulator(simulation, null);
    }
    Map<String, String> variables = environment.where(name -> !name.endsWith("PWD"));
    variables.putAll(environment.expand(server.env()));
    var command =
        new ArrayList<>(
            server.command().stream()
                .map(new Vars(Map.of("suite", suiteFolder.toString()))::fill)
                .toList());
    command.set(
        0,
        find(command.getFirst(), variables)
            .orElseThrow(
                () ->
                    new ProblemException(
                        "the case's MCP server needs "
                            + Words.quote(command.getFirst())
                            + ", which is not there",
                        null))
            .toString());
    return new Simulator(simulation, processes.child(new Launch(command, folder, variables)));
  }

  @Override
  public void close() throws IOException {
    web.close();
    processes.close();
  }
}
