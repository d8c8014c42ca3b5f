package dev.assay.bench;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Gives promptfoo the work of {@link Mock#suite}, with its telemetry and cache off. */
final class Promptfoo {
  private static final String PROGRAM =
      Shell.HOME.resolve(".build/promptfoo/node_modules/.bin/promptfoo").toString();
  private static final String ASSERTIONS =
      "[{type: contains, value: Paris}, {type: regex, value: '\\d{7}'}, {type: is-json}]";
  private static final Map<String, String> QUIET =
      Map.of(
          "OPENAI_API_KEY", Mock.KEY,
          "PROMPTFOO_DISABLE_TELEMETRY", "1",
          "PROMPTFOO_DISABLE_UPDATE", "1",
          "PROMPTFOO_DISABLE_REMOTE_GENERATION", "1",
          "PROMPTFOO_DISABLE_SHARING", "1",
          "PROMPTFOO_CACHE_ENABLED", "false");

  private Promptfoo() {}

  static Cost version(Shell shell) throws IOException, InterruptedException {
    return Cost.of(shell, QUIET, PROGRAM, "--version");
  }

  static Cost run(Shell shell, Mock mock, int cases, int parallel)
      throws IOException, InterruptedException {
    Files.writeString(
        shell.folder.resolve("promptfooconfig.yaml"),
        "prompts: ['{{task}}']\nproviders: [{id: 'openai:chat:mock', config: {apiBaseUrl: '"
            + mock.url()
            + "'}}]\ntests:\n"
            + IntStream.range(0, cases)
                .mapToObj(i -> "- vars: {task: Question " + i + "}\n  assert: " + ASSERTIONS + "\n")
                .collect(joining()));

    return eval(shell, "-j", "" + parallel);
  }

  static Cost regrade(Shell shell, int answers) throws IOException, InterruptedException {
    Files.writeString(shell.folder.resolve("assertions.yaml"), ASSERTIONS);
    Files.writeString(
        shell.folder.resolve("outputs.json"),
        Collections.nCopies(answers, '"' + Mock.ANSWER.replace("\"", "\\\"") + '"').toString());

    return eval(shell, "--assertions", "assertions.yaml", "--model-outputs", "outputs.json");
  }

  private static Cost eval(Shell shell, String... options)
      throws IOException, InterruptedException {
    var command =
        new ArrayList<>(List.of(PROGRAM, "eval", "--no-cache", "--no-table", "--no-progress-bar"));
    command.addAll(List.of(options));
    return Cost.of(shell, QUIET, command.toArray(String[]::new));
  }
}
