package dev.assay.git;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.assay.attempt.ProcessStatus;
import dev.assay.process.Exchange;
import dev.assay.process.Launch;
import dev.assay.process.Processes;
import dev.assay.value.ProblemException;
import dev.assay.value.Words;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Runs git on one repository. Input and output go through files, since a history can be larger than
 * a captured stream may be.
 *
 * @param root the folder that holds .git
 */
public record GitCommands(
    Processes processes, Path git, Map<String, String> environment, Path root, Path temp) {
  private static final Duration TIMEOUT = Duration.ofMinutes(30);
  private static final String REDIRECT = "in=$1 out=$2; shift 2; exec \"$@\" <\"$in\" >\"$out\"";

  /** The same, for another repository. */
  GitCommands in(Path other) {
    return new GitCommands(processes, git, environment, other, temp);
  }

  /** Has git take a tracked file as unchanged, whatever it holds. */
  public void skipWorktree(String path) throws IOException {
    toFile("", "update-index", "--skip-worktree", "--", path);
  }

  /** Input and output have a char for each byte, so that names in any encoding pass unchanged. */
  String text(String input, String... arguments) throws IOException {
    return Files.readString(toFile(input, arguments), ISO_8859_1);
  }

  /** The file that holds the output, until the next command. */
  Path toFile(String input, String... arguments) throws IOException {
    Path in = Files.writeString(temp.resolve("git-input"), input, ISO_8859_1);
    Path out = temp.resolve("git-output");
    var variables = new TreeMap<>(environment);
    variables.put("GIT_DIR", root.resolve(".git").toString());
    variables.put("GIT_CONFIG_GLOBAL", "/dev/null");
    variables.put("GIT_CONFIG_NOSYSTEM", "1");
    variables.put("GIT_DEFAULT_REF_FORMAT", "files");
    variables.put("GIT_NO_LAZY_FETCH", "1");
    variables.put("GIT_NO_REPLACE_OBJECTS", "1");
    var command =
        new ArrayList<>(
            List.of(
                "/bin/sh", "-c", REDIRECT, "sh", in.toString(), out.toString(), git.toString()));
    command.addAll(List.of("-c", "core.fsmonitor=false", "-c", "core.logAllRefUpdates=false"));
    command.addAll(List.of(arguments));
    var errors = new ByteArrayOutputStream();
    ProcessStatus status =
        processes.run(
            new Launch(command, root, variables),
            new Exchange("", true, TIMEOUT, errors, errors, null, () -> false));
    if (!status.equals(ProcessStatus.exited(0))) {
      throw new ProblemException(
          "git "
              + arguments[0]
              + " "
              + status.describe()
              + ": "
              + Words.excerpt(errors.toString(UTF_8), 200),
          null);
    }
    return out;
  }

  /** The text that these bytes stand for. */
  static String decoded(String bytes) {
    return new String(bytes.getBytes(ISO_8859_1), UTF_8);
  }
}
