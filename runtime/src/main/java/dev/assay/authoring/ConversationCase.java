package dev.assay.authoring;

import static java.util.stream.Collectors.joining;

import dev.assay.authoring.DraftedCases.Expectation;
import dev.assay.conversation.SavedConversation;
import dev.assay.conversation.StartingFiles;
import dev.assay.conversation.UserMessage;
import dev.assay.secret.Marks;
import dev.assay.suite.Access;
import dev.assay.suite.Case;
import dev.assay.value.Words;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The case that one conversation gives, with its secrets masked. */
final class ConversationCase {
  /** Each turn is paid for in every attempt. */
  private static final int MOST_TURNS = 10;

  private static final int LINES_SHOWN = 12;
  private static final Pattern SKILL_COMMAND =
      Pattern.compile("[/$](?:[\\w-]+:)?([\\w-]+)(?:\\s+|\\z)");

  private final SavedConversation conversation;
  private final StartingFiles start;
  private final CaseAdder adder;
  private final UnaryOperator<String> mask;
  private final List<UserMessage> messages;
  private final Map<String, String> files = new TreeMap<>();
  private final List<String> gaps = new ArrayList<>();

  ConversationCase(
      SavedConversation conversation,
      StartingFiles start,
      CaseAdder adder,
      UnaryOperator<String> mask) {
    this.conversation = conversation;
    this.start = start;
    this.adder = adder;
    this.mask = mask;
    messages =
        conversation.messages().stream()
            .map(
                one ->
                    new UserMessage(
                        one.kind(),
                        withoutCommand(portable(one.text())),
                        portable(one.agentBefore())))
            .toList();
    gaps.addAll(conversation.gaps());
    start.gaps().stream().map(mask).forEach(gaps::add);
    start.files().forEach((path, text) -> files.put(mask.apply(path), mask.apply(text)));
    List<String> masked =
        files.keySet().stream()
            .filter(path -> !Objects.equals(files.get(path), start.files().get(path)))
            .toList();
    if (!masked.isEmpty()) {
      gaps.add("the secrets in " + Words.some(masked) + ", which are masked");
    }
  }

  /** The user's messages, as the case has them. */
  List<UserMessage> messages() {
    return messages;
  }

  /** What a model is asked, to draft the criteria and the simulated user. */
  String request() {
    return ConversationDraft.request(messages, adder.target.name());
  }

  String id() {
    String first = messages.getFirst().text();
    return Case.idFor(first.isEmpty() ? adder.target.name() : Marks.replace(first, ""))
        .replaceFirst("[0-9a-f]{8}$", conversation.shortId());
  }

  Access access() {
    return conversation.ranCommands() ? Access.SHELL : Access.WRITE;
  }

  /** What the case lacks of the conversation. */
  List<String> notRestored(@Nullable ConversationDraft draft) {
    long later = later().count();
    return draft != null || later <= MOST_TURNS
        ? gaps
        : Stream.concat(
                gaps.stream(),
                Stream.of(
                    "your last "
                        + Words.count(later - MOST_TURNS, "message")
                        + "; a case gets "
                        + MOST_TURNS
                        + " as turns"))
            .toList();
  }

  /** A path in the user's own folder would lead the agent out of its copy. */
  private String portable(String text) {
    Path folder = conversation.start().folder();
    if (folder == null || folder.getParent() == null) {
      return mask.apply(text);
    }
    String whole = folder.toString();
    String root =
        start.folder().isEmpty()
            ? whole
            : whole.substring(0, whole.length() - start.folder().length() - 1);
    return mask.apply(text)
        .replaceAll("(?<![\\w./-])" + Pattern.quote(root) + "/(?=[\\w.])", "")
        .replaceAll("(?<![\\w./-])" + Pattern.quote(root) + "(?![\\w-]|\\.\\w)", ".");
  }

  /** The baseline has no such command, and the other side must find the skill by itself. */
  private String withoutCommand(String text) {
    Matcher command = SKILL_COMMAND.matcher(text);
    return command.lookingAt() && adder.target.isCalled(command.group(1))
        ? text.substring(command.end())
        : text;
  }

  /**
   * The case's file.
   *
   * @param draft null for a case with fixed turns, made without a model
   * @param brief whether to shorten the files, for showing
   */
  String yaml(@Nullable ConversationDraft draft, boolean brief) throws IOException {
    String task = draft == null ? messages.getFirst().text() : draft.task();
    StartingFiles.Base base = start.base();
    var shown = new TreeMap<>(files);
    shown.replaceAll((_, text) -> brief ? shortened(text) : text);
    return Yaml.comment(origin())
        + notRestored(draft).stream()
            .map(gap -> Yaml.comment("Not restored: " + gap + "."))
            .collect(joining())
        + "id: "
        + Yaml.text(id())
        + "\ntask: "
        + Yaml.lines(
            task
                + (start.folder().isEmpty()
                    ? ""
                    : "\n\nI am working in the folder " + start.folder() + "."),
            0)
        + "\naccess: "
        + Words.of(access())
        + "\n"
        + (base == null
            ? ""
            : Yaml.fixture(
                adder.realFolder(), base.repository().rootFor(adder.realFolder()), base.commit()))
        + Yaml.files(shown)
        + setup()
        + (draft == null
            ? Yaml.list("turns", turns().map(UserMessage::text).toList(), 0)
            : Yaml.user(draft.user()))
        + "rubric:\n"
        + (draft == null ? criteriaWithoutModel() : draft.criteria())
            .stream().map(Expectation::yaml).collect(joining());
  }

  private String origin() {
    return "From a conversation with "
        + conversation.cli().title()
        + (conversation.start().time() == null
            ? ""
            : " on " + Words.head(conversation.start().time().toString(), 10))
        + (start.base() != null && conversation.start().commit() == null
            ? ", with the commit of that time."
            : ".");
  }

  private static String shortened(String text) {
    long more = text.lines().count() - LINES_SHOWN;
    return text.lines()
            .limit(LINES_SHOWN)
            .map(line -> Words.head(line, 200).stripTrailing())
            .collect(joining("\n", "", text.endsWith("\n") ? "\n" : ""))
        + (more > 0 ? "… and " + Words.count(more, "more line") + "\n" : "");
  }

  private String setup() {
    String commands =
        command(List.of("chmod", "--", "+x"), start.executable())
            + command(List.of("rm", "-f", "--"), start.deleted())
            + command(List.of("git", "--literal-pathspecs", "add", "-f", "--"), start.staged());
    return commands.isEmpty() ? "" : "setup:\n" + commands;
  }

  private String command(List<String> start, List<String> paths) {
    return paths.isEmpty()
        ? ""
        : Stream.concat(start.stream(), paths.stream().map(mask).map(Yaml::text))
            .collect(joining(", ", "  - [", "]\n"));
  }

  private Stream<UserMessage> later() {
    return messages.stream()
        .skip(1)
        .filter(one -> one.kind() != UserMessage.Kind.ANSWER && !one.text().isEmpty());
  }

  private Stream<UserMessage> turns() {
    return later().limit(MOST_TURNS);
  }

  /** The agent hears each correction as a turn, so only what it did before that can count. */
  private List<Expectation> criteriaWithoutModel() {
    var criteria = new ArrayList<Expectation>();
    for (UserMessage correction : turns().filter(UserMessage::looksLikeCorrection).toList()) {
      criteria.add(
          new Expectation(
              "correction-" + (criteria.size() + 1),
              "The work that the agent did before this message of the user's already gave no cause"
                  + " for it: “"
                  + Words.excerpt(correction.text(), 300)
                  + "”",
              "This looks like a correction. The item is met only if it was not needed."));
    }
    return criteria.isEmpty()
        ? List.of(
            new Expectation(
                "as-asked",
                "Does all that the user asked for.",
                "No correction was found. Replace this with what a good result must have."))
        : criteria;
  }
}
