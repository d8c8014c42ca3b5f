package dev.assay.workspace;

import dev.assay.files.Disk;
import dev.assay.value.RunId;
import dev.assay.value.Words;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;

/** Recognises results by their form: Assay's own, and those of skill-creator and tools like it. */
final class ResultFiles {
  private static final int HEAD = 4096;
  private static final String RUN = "\\d{8}-\\d{6}-[0-9a-f]{6}";
  private static final Pattern START =
      Pattern.compile(
          "<title>Assay</title>|\\A## Assay: |\\A[\\s\\[]*\\{\\s*\"format\": ?\\d+,[\\s\\S]*\""
              + RUN
              + "\"|<testsuites[\\s\\S]*"
              + RUN
              + "|\"run_summary\"\\s*:");

  /** The end of what a run prints. */
  private static final Pattern END =
      Pattern.compile(
          "runs/" + RUN + "/report\\.html|assay [a-z]+ " + RUN + "|\"run_summary\"\\s*:");

  private static final Pattern CONFIGURATION = Pattern.compile("(with|without|old|new)_skill");

  /** A program that writes or reads results has their words in it, and is none. */
  private static final Pattern SOURCE_CODE =
      Pattern.compile(
          "(?s).*\\.(?:java|kt|scala|py|[cm]?[jt]sx?|go|rs|rb|php|swift|cs|c|cc|cpp|h|sh)");

  private ResultFiles() {}

  static boolean isResult(String name, String text) {
    if (SOURCE_CODE.matcher(name).matches()) {
      return false;
    }
    return START.matcher(Words.head(text, HEAD)).find()
        || END.matcher(Words.tail(text, HEAD)).find()
        || (name.equals("grading.json") && text.contains("\"passed\""))
        || (name.equals("eval_metadata.json") && text.contains("\"prompt\""));
  }

  /** Whether a folder is a store, a run, or an iteration of a workspace or a part of one. */
  static boolean holdsResults(Path folder) throws IOException {
    String name = String.valueOf(folder.getFileName());
    return CONFIGURATION.matcher(name).matches()
        || (RunId.isValid(name) && Files.exists(folder.resolve("plan.json")))
        || (Files.isDirectory(folder.resolve("blobs"))
            && Files.isDirectory(folder.resolve("runs"))
            && Disk.names(folder.resolve("runs")).stream().anyMatch(RunId::isValid))
        || (name.matches("iteration-\\d+")
            && Disk.names(folder).stream()
                .anyMatch(child -> child.matches("eval-.*|benchmark\\.json")));
  }
}
