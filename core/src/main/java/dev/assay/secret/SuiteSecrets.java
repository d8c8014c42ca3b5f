package dev.assay.secret;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.suite.Agent;
import dev.assay.suite.Case;
import dev.assay.suite.Condition;
import dev.assay.suite.Plugin;
import dev.assay.suite.Simulation;
import dev.assay.suite.Suite;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds the credentials in a suite's settings: in variables, headers, addresses and arguments. */
public record SuiteSecrets(KnownSecrets known) {
  /** The order is fixed, since it decides which of two values with one name gets which id. */
  public void learn(Suite suite) {
    Stream.concat(
            Stream.of(
                suite.settings().agent(), suite.settings().judge(), suite.settings().userAgent()),
            suite.conditions().stream().map(Condition::choice))
        .flatMap(choice -> Stream.ofNullable(choice.agent()))
        .forEach(this::learn);
    Stream.concat(Stream.of(suite.guidance()), suite.conditions().stream().map(Condition::own))
        .flatMap(given -> Stream.ofNullable(given.plugin()))
        .flatMap(plugin -> plugin.servers().stream())
        .forEach(server -> learn(server.json()));
    for (Case evalCase : suite.cases()) {
      evalCase.task().env().forEach(known::addSuiteSetting);
      evalCase
          .criteria()
          .probes()
          .forEach(probe -> probe.launch().env().forEach(known::addSuiteSetting));
      Optional.ofNullable(evalCase.task().simulation())
          .map(Simulation::server)
          .ifPresent(server -> learn(server.command(), server.env()));
    }
    Optional.ofNullable(suite.settings().inherited())
        .ifPresent(inherited -> inherited.agents().forEach(this::learn));
  }

  private void learn(JsonNode server) {
    learn(server.path("args").valueStream().map(JsonNode::asText).toList(), Map.of());
    known.addSuiteSetting("url", server.path("url").asText());
    Stream.of("env", "headers")
        .forEach(
            key ->
                server
                    .path(key)
                    .forEachEntry(
                        (name, value) ->
                            known.addSuiteSetting(name, withoutDefaults(value.asText()))));
  }

  private static String withoutDefaults(String text) {
    return Plugin.Server.VARIABLE.matcher(text).replaceAll("\\${$1}");
  }

  private void learn(Agent agent) {
    switch (agent) {
      case Agent.Cli cli -> learn(cli.args(), cli.env());
      case Agent.Acp acp -> learn(acp.command(), acp.env());
      case Agent.Command command -> learn(command.command(), command.env());
      case Agent.Api api ->
          known.addSuiteSetting("base-url", requireNonNullElse(api.baseUrl(), ""));
      case Agent.Http http -> {
        http.headers().forEach(known::addSuiteSetting);
        Stream.of(http.request(), http.health(), http.reset())
            .filter(Objects::nonNull)
            .forEach(request -> known.addSuiteSetting("url", request.url()));
      }
      case Agent.Outside _, Agent.Scripted _ -> {}
    }
  }

  private void learn(List<String> arguments, Map<String, String> env) {
    env.forEach(known::addSuiteSetting);
    for (int i = 0; i < arguments.size(); i++) {
      if (arguments.get(i).startsWith("--")) {
        String[] option = arguments.get(i).substring(2).split("=", 2);
        String next =
            i + 1 < arguments.size() && !arguments.get(i + 1).startsWith("-")
                ? arguments.get(i + 1)
                : "";
        known.addSuiteSetting(option[0], option.length == 2 ? option[1] : next);
      }
    }
  }
}
