package dev.assay.attempt;

import static java.util.Objects.requireNonNull;

import dev.assay.value.FileTree;
import dev.assay.value.Picture;
import dev.assay.value.Verdict;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** All that was recorded of one attempt. Checks and the judge read nothing else. */
public interface Evidence {
  Attempt attempt();

  Transcript transcript();

  /** A file of the final workspace. */
  Content file(String path);

  /** The same for a caller that wants only text. A picture is not opened, and may be Binary. */
  default Content fileAsText(String path) {
    return file(path);
  }

  /** The starting workspace, without any guidance. */
  FileTree fixture();

  /** What the final workspace holds in new caches, in a changed repository and in empty folders. */
  FileTree extraFiles();

  /** A file of the starting workspace. */
  Content original(String path);

  SimulatorLog simulatorLog();

  /** The texts that the agent was given: its input, the skills and the fixture. */
  Stream<String> inputs();

  /** The text of each SKILL.md that Assay installed, by the name of the skill. */
  Map<String, String> installedSkills();

  /** What stands at a path. */
  sealed interface Content {
    /** What a text check reads: a text, or a document without its labels. */
    default Optional<String> checkedText() {
      return switch (this) {
        case Text(String text) -> Optional.of(text);
        case Document(String text) -> Optional.of(DocumentLabels.remove(text));
        case Image _, Unreadable _, Binary _, Missing _, NotKept _ -> Optional.empty();
      };
    }
  }

  /** A file that can be read. */
  record Text(String text) implements Content {}

  /** A PDF or Office file, as the text that was read from it, with {@link DocumentLabels}. */
  record Document(String text) implements Content {}

  /** A picture file. */
  record Image(Picture picture) implements Content {}

  /** A document or picture that could not be read. */
  record Unreadable(String reason) implements Content {
    /** What stands between the path and the reason in an error. */
    public static final String SAYING = " could not be read: ";

    /** The verdict of a check that the file could have swayed. */
    public Verdict error(String path) {
      return new Verdict.Errored(path + SAYING + reason);
    }
  }

  /** Any other file that is not UTF-8 text. */
  record Binary(long size) implements Content {}

  /** No regular file stands there. */
  record Missing() implements Content {}

  /** Something may stand there, but its content was not recorded. */
  record NotKept(String reason) implements Content {}

  /**
   * A document or picture could not be read through a fault of the machine. A later try may work,
   * so nothing that follows from this is stored.
   */
  final class ReaderFailedException extends UncheckedIOException {
    public static final String SAYING = " could not be read just now: ";

    public ReaderFailedException(String path, IOException cause) {
      super(new IOException(path + SAYING + cause.getMessage(), cause));
    }

    public String reason() {
      return String.valueOf(requireNonNull(getCause()).getMessage());
    }
  }
}
