package dev.assay.conversation;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.files.Disk;
import dev.assay.process.Environment;
import dev.assay.process.Processes;
import dev.assay.secret.KnownSecrets;
import dev.assay.secret.PastedSecrets;
import dev.assay.value.ProblemException;
import dev.assay.value.Problems;
import dev.assay.value.Words;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Finds one project's conversations in the CLIs' usual folders. Of another project's, it reads no
 * more than tells whose they are.
 */
public final class ProjectHistory {
  /** Each takes OpenCode a second or two to export. */
  private static final int MOST_OF_OPENCODE = 50;

  private final Path project;
  private final List<Path> worktrees;
  private final CliFolders folders;
  private final OpenCodeSessions openCode;
  private final BooleanSupplier cancelled;
  private final Problems problems;
  private final KnownSecrets secrets;
  private final List<Entry> entries = new ArrayList<>();

  /** The skills that subagents loaded, by the id of their conversation. */
  private final Map<String, Set<String>> skillsOfSubagents = new HashMap<>();

  /**
   * A conversation in outline, so that thousands fit in memory.
   *
   * @param file for OpenCode, a temporary one
   * @param firstRequest masked, and cut short
   */
  public record Entry(
      SavedConversation.Cli cli,
      String id,
      String shortId,
      Path file,
      Instant started,
      String firstRequest,
      List<String> skills,
      int corrections) {}

  /** Takes the real path of a checkout with those of its other worktrees, or of a plain folder. */
  public ProjectHistory(
      Path project,
      List<Path> worktrees,
      Processes processes,
      Environment environment,
      BooleanSupplier cancelled,
      Problems problems) {
    this.project = project;
    this.worktrees = List.copyOf(worktrees);
    this.cancelled = cancelled;
    this.problems = problems;
    secrets = environment.secrets();
    folders = new CliFolders(environment);
    openCode = new OpenCodeSessions(processes, environment, project, cancelled);
  }

  /** The conversations, the latest first. What cannot be read is a warning. */
  public List<Entry> read(Consumer<String> progress) throws IOException {
    List<String> dashed =
        Stream.concat(Stream.of(project), worktrees.stream())
            .map(root -> Words.head(root.toString().replaceAll("[^A-Za-z0-9]", "-"), 200))
            .toList();
    for (Path folder : children(folders.claude())) {
      if (dashed.stream().anyMatch(String.valueOf(folder.getFileName())::startsWith)) {
        addAll(folder, ".*\\.jsonl");
      }
    }
    for (String sessions : List.of("sessions", "archived_sessions")) {
      addAll(folders.codex().resolve(sessions), "rollout-.*\\.jsonl");
      if (!under(folders.codex().resolve(sessions), "rollout-.*\\.zst").isEmpty()) {
        problems.warn(
            null,
            "the conversations that Codex has compressed are not read",
            "Unpack one with `zstd -d`, and name it with --from.");
      }
    }
    for (Path folder : children(folders.gemini())) {
      if (ConversationReader.geminisFolder(folder).filter(this::isHere).isPresent()) {
        addAll(folder.resolve("chats"), ".*\\.jsonl?");
      }
    }
    if (Files.exists(folders.openCode().resolve("opencode.db"))) {
      addOpenCodes(progress);
    }
    var seen = new HashSet<String>();
    return entries.reversed().stream()
        .filter(entry -> seen.add(entry.shortId))
        .map(this::withSubagents)
        .sorted(comparing(Entry::started).reversed().thenComparing(Entry::shortId))
        .toList();
  }

  private Entry withSubagents(Entry entry) {
    var skills = new TreeSet<>(entry.skills);
    skills.addAll(skillsOfSubagents.getOrDefault(entry.id, Set.of()));
    return new Entry(
        entry.cli,
        entry.id,
        entry.shortId,
        entry.file,
        entry.started,
        entry.firstRequest,
        List.copyOf(skills),
        entry.corrections);
  }

  /** Below a folder that is no checkout, such as the home folder, there may be other projects. */
  private boolean isHere(Path folder) {
    return folder.equals(project) || worktrees.stream().anyMatch(folder::startsWith);
  }

  private void addOpenCodes(Consumer<String> progress) {
    try {
      List<JsonNode> sessions =
          openCode.list().stream()
              .filter(session -> isHere(Path.of(session.path("directory").asText())))
              .toList();
      if (sessions.size() > MOST_OF_OPENCODE) {
        problems.warn(
            null,
            "only the latest "
                + MOST_OF_OPENCODE
                + " of OpenCode's "
                + sessions.size()
                + " conversations are read",
            "For another, save `opencode export ID` to a file, and name that with --from.");
        sessions = sessions.subList(0, MOST_OF_OPENCODE);
      }
      if (sessions.size() > 3) {
        progress.accept("Asking OpenCode for " + sessions.size() + " conversations.");
      }
      for (JsonNode session : sessions) {
        add(openCode.export(session.path("id").asText()));
      }
    } catch (IOException e) {
      problems.warn(null, "OpenCode's conversations cannot be read: " + e.getMessage(), null);
    }
  }

  private void addAll(Path folder, String names) {
    under(folder, names).forEach(this::add);
  }

  private void add(Path file) {
    if (cancelled.getAsBoolean()) {
      throw new ProblemException("interrupted", null);
    }
    try {
      var pasted = new PastedSecrets();
      ConversationReader.readIfIn(file, project, this::isHere, pasted::learn)
          .ifPresent(read -> add(file, read, pasted));
    } catch (IOException e) {
      problems.warn(null, "a conversation cannot be read: " + Disk.describe(e), null);
    }
  }

  private void add(Path file, SavedConversation read, PastedSecrets pasted) {
    if (read.parent() != null) {
      skillsOfSubagents.computeIfAbsent(read.parent(), _ -> new HashSet<>()).addAll(read.skills());
    } else if (!read.messages().isEmpty()) {

      entries.add(
          new Entry(
              read.cli(),
              read.id(),
              read.shortId(),
              file,
              requireNonNullElse(read.start().time(), Instant.EPOCH),
              Words.excerpt(pasted.mask(read.messages().getFirst().text(), secrets), 200),
              read.skills(),
              read.corrections().size()));
    }
  }

  private List<Path> under(Path folder, String names) {
    try (Stream<Path> files =
        Files.isDirectory(folder)
            ? Files.walk(folder, 5, FileVisitOption.FOLLOW_LINKS)
            : Stream.empty()) {
      return files
          .filter(
              file ->
                  String.valueOf(file.getFileName()).matches(names) && Files.isRegularFile(file))
          .sorted()
          .toList();
    } catch (IOException | UncheckedIOException e) {
      problems.warn(
          null, "the conversations in " + folder + " cannot be read: " + e.getMessage(), null);
      return List.of();
    }
  }

  private static List<Path> children(Path folder) throws IOException {
    return Disk.names(folder).stream().map(folder::resolve).toList();
  }
}
