package dev.assay.cli;

import dev.assay.compat.Dialects;
import dev.assay.compat.OtherTools;
import dev.assay.compat.PluginCases;
import dev.assay.compat.Tables;
import dev.assay.load.CaseFormat;
import dev.assay.load.Documents;
import dev.assay.load.ModelsReader;
import dev.assay.load.SuiteReader;
import dev.assay.runner.EventsParser;
import dev.assay.runner.Host;
import dev.assay.runner.Parsers;
import dev.assay.runner.Runner;
import dev.assay.runner.api.ApiRunner;
import dev.assay.runner.claude.ClaudeParser;
import dev.assay.runner.claude.ClaudeRunner;
import dev.assay.runner.codex.CodexParser;
import dev.assay.runner.codex.CodexRunner;
import dev.assay.runner.command.CommandRunner;
import dev.assay.runner.command.TextParser;
import dev.assay.runner.gemini.GeminiParser;
import dev.assay.runner.gemini.GeminiRunner;
import dev.assay.runner.http.HttpRunner;
import dev.assay.runner.opencode.OpenCodeParser;
import dev.assay.runner.opencode.OpenCodeRunner;
import dev.assay.runner.scripted.ScriptedRunner;
import dev.assay.suite.Agent;
import dev.assay.suite.Models;
import dev.assay.suite.Performer;
import dev.assay.value.ProblemException;
import dev.assay.value.Problems;
import dev.assay.value.Words;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** The tables from which parsers, case formats, models and runners are chosen. */
final class Wiring {
  private Wiring() {}

  static Parsers parsers() {
    return new Parsers(
        Map.of(
            ClaudeParser.NAME,
            new ClaudeParser(),
            OpenCodeParser.NAME,
            new OpenCodeParser(),
            CodexParser.NAME,
            new CodexParser(),
            GeminiParser.NAME,
            new GeminiParser(),
            TextParser.NAME,
            new TextParser(),
            EventsParser.NAME,
            new EventsParser()));
  }

  static SuiteReader reader(Surroundings around, Problems problems) {
    return new SuiteReader(new Documents(around.workingFolder(), problems), formats());
  }

  static List<CaseFormat> formats() {
    return List.of(new PluginCases(), new Tables(), new OtherTools(), new Dialects());
  }

  static Runner runner(Performer performer, Host host) {
    String model = performer.model();
    return switch (performer.agent()) {
      case Agent.Cli cli ->
          switch (cli.kind()) {
            case "claude" -> new ClaudeRunner(cli, model, host);
            case "opencode" -> new OpenCodeRunner(cli, model, host);
            case "codex" -> new CodexRunner(cli, model, host);
            case "gemini" -> new GeminiRunner(cli, model, host);
            default ->
                throw new ProblemException(
                    "this Assay has no agent " + Words.quote(cli.kind()),
                    "A newer release made the plan; upgrade to resume it.");
          };
      case Agent.Api api -> new ApiRunner(api, model, host);
      case Agent.Http http -> new HttpRunner(http, model, host);
      case Agent.Command command -> new CommandRunner(command, model, host);
      case Agent.Outside _ ->
          throw new ProblemException(
              "this run's attempts or rulings come from outside Assay, which cannot make more",
              "`assay judge` can still grade what is there.");
      case Agent.Scripted scripted -> new ScriptedRunner(scripted.script());
    };
  }

  /** The folder of the user's own settings. */
  static Path configuration(Surroundings around) {
    Path all =
        around
            .variable("XDG_CONFIG_HOME")
            .map(Path::of)
            .orElseGet(
                () ->
                    Path.of(
                        around
                            .variable("HOME")
                            .or(() -> around.variable("USERPROFILE"))
                            .orElse("."),
                        ".config"));
    return around.resolve(all.resolve("assay"));
  }

  static Path modelsFile(Surroundings around) {
    return around
        .variable("ASSAY_MODELS")
        .map(Path::of)
        .map(around::resolve)
        .orElse(configuration(around).resolve("models.yaml"));
  }

  static Models models(Surroundings around) {
    var problems = new Problems();
    Path file = modelsFile(around);
    Models models =
        ModelsReader.read(
            Files.exists(file) || around.variable("ASSAY_MODELS").isPresent() ? file : null,
            new Documents(around.workingFolder(), problems));
    problems.stopOnError();
    return models;
  }
}
