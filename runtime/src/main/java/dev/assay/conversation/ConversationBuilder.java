package dev.assay.conversation;

import dev.assay.value.Words;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Collects what a format's reader finds, in order, and keeps only a bounded part of it. */
final class ConversationBuilder {
  private static final int MOST_MESSAGES = 500;
  private static final int LONGEST_LATER_MESSAGE = 20_000;

  /** Far more than is used, so that a secret is still whole when it is masked. */
  private static final int AGENTS_LAST_CHARS = 20_000;

  private static final int MOST_FILES = 100;

  private static final Pattern CONCEDES =
      Pattern.compile(
          "(?i)\\W*+(?:(?:ah|oh|yes|oops)\\W++)?(?:you(?:.re| are) (?:\\w+ )?(?:right|correct)|good"
              + " catch|my (?:mistake|bad|apologies)|apologies|i apologi[sz]e|sorry(?:[.!]| about|"
              + " for))");

  String id = "";
  @Nullable String parent;
  @Nullable Path folder;
  @Nullable Instant time;
  @Nullable String commit;
  @Nullable String snapshot;
  @Nullable List<String> status;

  private final List<Keyed> messages = new ArrayList<>();
  private final Set<String> skills = new TreeSet<>();
  private final Set<String> gaps = new LinkedHashSet<>();
  private final Map<Path, String> files = new LinkedHashMap<>();
  private final Set<Path> edited = new HashSet<>();
  private String agentsLast = "";
  private boolean answered;
  private boolean interrupted;
  private boolean ranCommands;
  private boolean staged;

  /** False once a file could hold the agent's own work, which must not be in a fixture. */
  private boolean filesAsAtStart = true;

  /** A slash command. It is a message only if the agent answers it, as it does not /model. */
  private @Nullable Keyed command;

  /** A message, with the name by which its format takes it back. */
  private record Keyed(String key, UserMessage message) {}

  void user(String key, String text) {
    command = null;
    // Codex may record a message in two ways.
    if (!text.isBlank()
        && (answered || messages.isEmpty() || !last().text().equals(text.strip()))) {
      add(
          new Keyed(
              key,
              message(interrupted ? UserMessage.Kind.INTERRUPTION : UserMessage.Kind.TYPED, text)));
    }
  }

  void command(String key, String text) {
    command = new Keyed(key, message(UserMessage.Kind.TYPED, text));
  }

  void answer(String question, String answer) {
    agent(question);
    add(new Keyed("", message(UserMessage.Kind.ANSWER, answer)));
  }

  /** Notes that the agent said this, or acted without a word if it is empty. */
  void agent(String text) {
    Keyed typed = command;
    command = null;
    if (typed != null) {
      add(typed);
    }
    answered = true;
    if (text.isBlank()) {
      return;
    }
    if (agentsLast.isEmpty()
        && !messages.isEmpty()
        && last().kind() == UserMessage.Kind.TYPED
        && CONCEDES.matcher(text).lookingAt()) {
      Keyed old = messages.removeLast();
      messages.add(
          new Keyed(
              old.key,
              new UserMessage(
                  UserMessage.Kind.CONCEDED, old.message.text(), old.message.agentBefore())));
    }
    agentsLast = Words.tail(text.strip(), AGENTS_LAST_CHARS);
  }

  void interrupted() {
    interrupted = true;
  }

  boolean hasSaid(String text) {
    return messages.stream().anyMatch(one -> one.message.text().equals(text.strip()));
  }

  /** Takes back the message with this key, if there is one, and all after it. */
  void rewindTo(String key) {
    int first = messages.stream().map(Keyed::key).toList().indexOf(key);
    if (first >= 0 && !key.isEmpty()) {
      takeBack(messages.size() - first);
    }
  }

  void takeBack(int count) {
    for (int i = 0; i < count && !messages.isEmpty(); i++) {
      agentsLast = messages.removeLast().message.agentBefore();
    }
    interrupted = false;
    filesAsAtStart &= !answered;
  }

  void compacted() {
    if (messages.isEmpty()) {
      gaps.add("the start of the conversation, of which the file has only a summary");
    }
  }

  /** Notes something that comes with the user's next message, and is not text. */
  void attachment() {
    if (messages.isEmpty()) {
      gaps.add("the pictures or attachments of the first request");
    }
  }

  void skill(String name) {
    if (!name.isBlank() && name.length() < 200) {
      skills.add(name.strip());
    }
  }

  void shell(String line) {
    ShellUse use = ShellUse.of(line);
    ranCommands |= use != ShellUse.READS_FILES;
    staged |= use == ShellUse.OTHER && line.contains("git ");
    filesAsAtStart &= use != ShellUse.OTHER;
  }

  /** Notes a tool, such as a subagent, whose edits are not recorded. */
  void mayHaveEdited() {
    filesAsAtStart = false;
  }

  /** Notes the whole text of a file. */
  void read(String path, String text) {
    if (filesAsAtStart && files.size() < MOST_FILES && !text.endsWith(ShortStrings.CUT)) {
      resolve(path)
          .filter(file -> !edited.contains(file))
          .ifPresent(file -> files.putIfAbsent(file, text));
    }
  }

  /** Notes an edit, with the text before it if the file was there and the text is recorded. */
  void edit(String path, @Nullable String before) {
    if (before != null) {
      read(path, before);
    }
    if (filesAsAtStart) {
      resolve(path).ifPresent(edited::add);
    }
  }

  /** Notes the folder and time of a record, of which the first are kept. */
  void at(String path, String timestamp) {
    if (folder == null) {
      folder = resolve(path).orElse(null);
    }
    if (time == null && !timestamp.isEmpty()) {
      try {
        time = Instant.parse(timestamp);
      } catch (DateTimeParseException e) {
        // A later record may have one.
      }
    }
  }

  SavedConversation build(SavedConversation.Cli cli, List<String> unread) {
    gaps.addAll(unread);
    return new SavedConversation(
        cli,
        id,
        parent,
        new SavedConversation.Start(
            folder, time, gitId(commit), gitId(snapshot), status, files, staged),
        messages.stream().map(Keyed::message).toList(),
        List.copyOf(skills),
        ranCommands,
        List.copyOf(gaps));
  }

  private static @Nullable String gitId(@Nullable String text) {
    return text != null && text.matches("\\p{XDigit}{4,64}") ? text : null;
  }

  private Optional<Path> resolve(String path) {
    try {
      return Optional.of(folder == null ? Path.of(path) : folder.resolve(path))
          .filter(Path::isAbsolute)
          .map(Path::normalize);
    } catch (InvalidPathException e) {
      return Optional.empty();
    }
  }

  private UserMessage message(UserMessage.Kind kind, String text) {
    boolean tooLong = !messages.isEmpty() && text.length() > LONGEST_LATER_MESSAGE;
    // The cut is at white space, since half a secret would not be recognised.
    String kept =
        tooLong
            ? Words.head(text, LONGEST_LATER_MESSAGE).replaceFirst("\\S{0,500}+\\z", "")
                + ShortStrings.CUT
            : text;
    return new UserMessage(kind, kept.strip(), agentsLast);
  }

  private void add(Keyed one) {
    // Between two messages the user may have edited a file.
    filesAsAtStart &= messages.isEmpty() || !answered;
    if (messages.size() == MOST_MESSAGES) {
      gaps.add("the user's messages after the first " + MOST_MESSAGES);
      return;
    }
    if (one.message.text().endsWith(ShortStrings.CUT)) {
      gaps.add("the end of a very long message");
    }
    messages.add(one);
    agentsLast = "";
    answered = false;
    interrupted = false;
  }

  private UserMessage last() {
    return messages.getLast().message;
  }
}
