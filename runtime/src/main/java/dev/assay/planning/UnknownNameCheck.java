package dev.assay.planning;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.assay.check.FileRule;
import dev.assay.check.TraceRule;
import dev.assay.runs.StoredEvidence;
import dev.assay.suite.Case;
import dev.assay.suite.Check;
import dev.assay.suite.Probe;
import dev.assay.suite.Simulation;
import dev.assay.value.FileTree;
import dev.assay.value.Glob;
import dev.assay.value.Problems;
import dev.assay.value.Suggestions;
import dev.assay.value.Words;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Warns of criteria that name something which is not there, and so may pass or fail for the wrong
 * reason.
 */
record UnknownNameCheck(Case evalCase, FileTree fixture, Problems problems) {
  private static final Pattern SCRIPT = Pattern.compile("[\\w./-]+\\.(?:[cm]?js|py|sh|rb)");

  void check(Path suiteFolder) {
    for (Check check : evalCase.criteria().checks()) {
      switch (check.rule()) {
        case FileRule.Unchanged(List<String> patterns) ->
            patterns.stream()
                .filter(
                    pattern ->
                        fixture.entries().keySet().stream().noneMatch(Glob.of(pattern)::matches))
                .forEach(
                    pattern ->
                        warn(
                            "`unchanged` names "
                                + Words.quote(pattern)
                                + ", which matches nothing in the fixture",
                            "Patterns start at the workspace's root. As it is, it only forbids"
                                + " making such a file."));
        case TraceRule.ToolUsed used -> tool(used.name());
        case TraceRule.ToolOrder(List<String> names) -> names.forEach(this::tool);
        default -> {}
      }
    }
    evalCase.criteria().probes().forEach(probe -> script(probe, suiteFolder));
  }

  private void tool(String name) {
    Simulation simulation = evalCase.task().simulation();
    List<String> known =
        simulation == null
            ? List.of()
            : Stream.concat(
                    simulation.tools().stream().map(Simulation.Tool::name),
                    simulation.programs().stream().map(Simulation.Program::name))
                .toList();
    if (!known.contains(name)) {
      Suggestions.nearest(name, known)
          .ifPresent(
              near ->
                  warn(
                      "a check names the tool " + Words.quote(name) + ", which is not simulated",
                      "Did you mean \"" + near + "\"?"));
    }
  }

  private void script(Probe probe, Path suiteFolder) {
    for (String word :
        probe.launch().command().stream()
            .flatMap(argument -> Arrays.stream(argument.split("\\s+", -1)))
            .toList()) {
      String path = word.replaceFirst("^\\./", "");
      if (word.startsWith(suiteFolder + "/")) {
        warn(
            "the probe " + probe.id() + " names " + word + ", which a sandbox hides",
            "Put what it needs in a folder, and name that under `files`.");
      } else if (SCRIPT.matcher(path).matches()
          && !path.startsWith("/")
          && probe.needs().isEmpty()
          && !evalCase.task().text().contains(path)
          && !fixture.entries().containsKey(path)
          && !probe.launch().files().entries().containsKey(path)) {
        String message =
            "the probe "
                + probe.id()
                + " runs "
                + path
                + ", which is in neither the fixture nor its `files`";
        if (isGraderOf(probe, suiteFolder.resolve(path))) {
          problems.error(
              evalCase.position(),
              message,
              "Put the grader in a folder of its own, and name that under `files`.");
        } else {
          warn(message, "Unless the agent writes it, the probe will fail.");
        }
      }
    }
  }

  /** Whether a script beside the suite is plainly the one that the probe is meant to run. */
  private static boolean isGraderOf(Probe probe, Path script) {
    return Files.isRegularFile(script)
        && (probe.launch().scored()
            || StoredEvidence.uncheckedIo(() -> Files.readString(script, ISO_8859_1))
                .contains(Probe.EVIDENCE));
  }

  private void warn(String message, String hint) {
    problems.warn(evalCase.position(), message, hint);
  }
}
