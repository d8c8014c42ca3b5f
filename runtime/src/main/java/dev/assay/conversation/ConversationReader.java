package dev.assay.conversation;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.value.Digest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads one saved conversation, whichever CLI it is from. */
public final class ConversationReader {
  private final ConversationBuilder found = new ConversationBuilder();
  private final List<FormatReader> formats =
      List.of(
          new ClaudeFormat(found),
          new CodexFormat(found),
          new GeminiFormat(found),
          new OpenCodeFormat(found));
  private final Path file;
  private final Path project;
  private @Nullable FormatReader format;

  private ConversationReader(Path file, Path project) {
    this.file = file;
    this.project = project;
  }

  /**
   * Empty if the file is no conversation.
   *
   * @param project the folder that it is likely to be from
   * @param texts is shown every string of the file, in which secrets may stand
   */
  public static Optional<SavedConversation> read(Path file, Path project, Consumer<String> texts)
      throws IOException {
    return new ConversationReader(file, project).read(_ -> true, texts);
  }

  /** Empty too if it took place in another folder. Reading stops as soon as that is known. */
  static Optional<SavedConversation> readIfIn(
      Path file, Path project, Predicate<Path> folders, Consumer<String> texts) throws IOException {
    return new ConversationReader(file, project)
        .read(folders, texts)
        .filter(read -> read.start().folder() != null && folders.test(read.start().folder()));
  }

  private Optional<SavedConversation> read(Predicate<Path> folders, Consumer<String> texts)
      throws IOException {
    Optional<Path> geminis = geminisFolder(file);
    List<String> unread =
        JsonRecords.read(
            file,
            record -> {
              if (format == null) {
                recognise(record, geminis);
              }
              if (format != null) {
                format.read(record);
              }
              strings(record, texts);
              return found.folder == null || folders.test(found.folder);
            });
    if (format instanceof GeminiFormat && found.parent != null) {
      found.parent = String.valueOf(file.resolve("..").normalize().getFileName());
    }
    return Optional.ofNullable(format).map(known -> found.build(known.cli(), unread));
  }

  /** Gemini CLI records only a hash of its folder in the file itself. */
  private void recognise(JsonNode record, Optional<Path> geminis) {
    format = formats.stream().filter(one -> one.recognises(record)).findFirst().orElse(null);
    if (format instanceof GeminiFormat) {
      boolean here =
          Digest.of(project.toString()).hex().equals(record.path("projectHash").asText());
      found.folder = geminis.orElse(here ? project : null);
    }
  }

  /** The project that Gemini CLI names in a folder of its own, at or just above a path. */
  static Optional<Path> geminisFolder(Path path) throws IOException {
    Optional<Path> marker =
        Stream.iterate(path, Objects::nonNull, Path::getParent)
            .limit(4)
            .map(folder -> folder.resolve(".project_root"))
            .filter(Files::isRegularFile)
            .findFirst();
    return marker.isEmpty()
        ? Optional.empty()
        : Optional.of(Path.of(Files.readString(marker.get()).strip()));
  }

  private static void strings(JsonNode node, Consumer<String> texts) {
    if (node.isTextual()) {
      texts.accept(node.asText());
    }
    node.forEach(child -> strings(child, texts));
  }
}
