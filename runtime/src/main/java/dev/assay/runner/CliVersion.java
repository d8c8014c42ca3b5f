package dev.assay.runner;

import static java.util.Objects.requireNonNull;

import dev.assay.process.Launch;
import dev.assay.process.Processes;
import dev.assay.value.Problems;
import dev.assay.value.Words;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Asks a CLI for its version. */
final class CliVersion {
  private static final Pattern VERSION = Pattern.compile("\\d+\\.\\d+[\\w.-]*");

  private CliVersion() {}

  /** Null, with a problem, if the program does not start. */
  static @Nullable String of(
      Path program,
      Map<String, String> variables,
      CliRunner.Product product,
      Host host,
      Problems problems)
      throws IOException {
    Processes.Answer answer =
        host.answers()
            .once(
                Processes.Answer.class,
                List.of("version", program),
                () -> ask(program, variables, host));
    if (!answer.succeeded()) {
      problems.error(
          null,
          program + " does not start: " + Words.excerpt(answer.errors() + answer.output(), 200),
          "Install " + product.title() + " again.");
      return null;
    }
    return VERSION
        .matcher(answer.output())
        .results()
        .map(MatchResult::group)
        .findFirst()
        .orElse(Words.excerpt(answer.output(), 40));
  }

  private static Processes.Answer ask(Path program, Map<String, String> variables, Host host)
      throws IOException {
    try (var home = TemporaryHome.create()) {
      var all = new TreeMap<>(variables);
      all.put("HOME", home.folder().toString());
      return host.processes()
          .ask(
              new Launch(
                  List.of(program.toString(), "--version"),
                  requireNonNull(program.getRoot()),
                  all));
    }
  }
}
