package dev.assay.authoring;

import dev.assay.api.Assay;
import dev.assay.conversation.ConversationReader;
import dev.assay.conversation.ProjectHistory;
import dev.assay.conversation.SavedConversation;
import dev.assay.conversation.StartFinder;
import dev.assay.conversation.StartingFiles;
import dev.assay.conversation.UserMessage;
import dev.assay.git.Git;
import dev.assay.git.Repository;
import dev.assay.load.Discovery;
import dev.assay.process.Environment;
import dev.assay.process.Processes;
import dev.assay.render.Printable;
import dev.assay.secret.KeyFiles;
import dev.assay.secret.KnownSecrets;
import dev.assay.secret.PastedSecrets;
import dev.assay.session.ProcessContext;
import dev.assay.suite.Access;
import dev.assay.suite.AgentAndModel;
import dev.assay.value.Position;
import dev.assay.value.Problem;
import dev.assay.value.ProblemException;
import dev.assay.value.Problems;
import dev.assay.value.Words;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Makes cases of saved conversations. A model sees none of one before the user has agreed. */
final class ConversationCaseMaker implements AutoCloseable {
  private final Assay assay;
  private final ProcessContext context;
  private final boolean noModel;
  private final Processes processes = new Processes();
  private final Environment environment;
  private final Git git;
  private final Path project;

  ConversationCaseMaker(Assay assay, InitRequest request) {
    this.assay = assay;
    context = assay.settings().context();
    noModel = request.cases().noModel();
    environment = new Environment(context.variables(), new KnownSecrets(context.variables()));
    git = new Git(processes, environment);
    project = Discovery.real(context.projectRoot());
  }

  ConversationCases fromFile(CaseAdder adder, Path file) throws IOException {
    return make(adder, List.of(file));
  }

  /**
   * Lists the project's conversations, and makes cases of those that the user picks.
   *
   * @param adder null only to list them
   */
  ConversationCases fromHistory(
      @Nullable CaseAdder adder, List<String> picked, UnaryOperator<String> user)
      throws IOException {
    var problems = new Problems();
    var worktrees = new ArrayList<Path>();
    if (Git.root(project).isPresent()) {
      var repository = new Repository(git, project);
      learnKeyFiles(repository, environment.secrets());
      worktrees.add(project);
      worktrees.addAll(repository.worktrees());
    }
    List<ProjectHistory.Entry> entries =
        new ProjectHistory(
                project, worktrees, processes, environment, context.cancelled(), problems)
            .read(assay.listener()::message);
    problems.all().forEach(assay.listener()::problem);
    var list =
        new ConversationList(
            entries,
            adder == null ? null : adder.target,
            Discovery.under(project).skills(),
            context.clock().getZone());
    List<String> names = picked;
    if (picked.isEmpty()) {
      assay.listener().step(_ -> list.text());
      if (adder != null
          && !list.candidates().isEmpty()
          && assay.approvals().canAsk()
          && !assay.approvals().assumeYes()) {
        names =
            List.of(user.apply("Make a case of which? Give their numbers, or nothing for none:"));
      }
    }
    List<Path> files =
        names.stream()
            .flatMap(typed -> Arrays.stream(typed.split("[\\s,]+", -1)))
            .filter(name -> !name.isEmpty())
            .map(name -> list.pick(name).file())
            .distinct()
            .toList();
    return (adder == null || files.isEmpty()
            ? ConversationCases.nothing(list.next())
            : make(adder, files))
        .listing(list);
  }

  private ConversationCases make(CaseAdder adder, List<Path> files) throws IOException {
    try (AuthoringSession session = adder.openSession()) {
      var read = new ArrayList<ConversationCase>();
      for (Path file : files) {
        read.add(read(file, adder, session.store.secrets()));
      }
      AgentAndModel author = noModel ? null : adder.target.author(session);
      var cases = new ArrayList<CaseAdder.NewCase>();
      var rows = new ArrayList<ConversationCases.Row>();
      for (ConversationCase one : read) {
        Optional<ConversationDraft> draft =
            author == null ? Optional.empty() : draft(one, author, session);
        if (author == null || draft.isPresent()) {
          session.show("\n" + Printable.text(one.yaml(draft.orElse(null), true)) + "\n");
          cases.add(new CaseAdder.NewCase(one.id(), one.yaml(draft.orElse(null), false), Map.of()));
          rows.add(new ConversationCases.Row(one.id(), one.notRestored(draft.orElse(null))));
        }
      }
      List<Path> saved = adder.offer(cases, Map.of());
      boolean shell = read.stream().anyMatch(one -> one.access() == Access.SHELL);
      String next =
          saved.isEmpty()
              ? (cases.isEmpty() ? "--no-model makes a case without sending anything." : null)
              : "read the criteria, which are only proposed. Then: "
                  + adder.target.runCommand()
                  + (shell ? " --allow-shell" : " --allow-write");
      return new ConversationCases(saved, rows, null, session.commandBudget.spent(), next);
    }
  }

  private ConversationCase read(Path file, CaseAdder adder, KnownSecrets known) throws IOException {
    var pasted = new PastedSecrets();
    SavedConversation conversation = conversation(file, pasted);
    StartingFiles start =
        new StartFinder(conversation, git, environment, adder::withholds).find(project);
    start.files().values().forEach(pasted::learn);
    if (start.base() != null) {
      learnKeyFiles(start.base().repository(), known);
    }
    var made = new ConversationCase(conversation, start, adder, text -> pasted.mask(text, known));
    String task = made.messages().getFirst().text();
    if (adder.has(made.id())) {
      throw new ProblemException(
          "this conversation has a case already: " + made.id(),
          "To make it again, pass --replace.");
    }
    if (task.isEmpty() && noModel) {
      throw new ProblemException(
          "the first request is only the skill's command, which an agent without the skill cannot"
              + " follow",
          "Leave out --no-model, and a model words the task.");
    }
    if (!adder.target.isPrompt()
        && task.matches(
            "(?is).*(\\$\\Q"
                + adder.target.name()
                + "\\E|\\Q"
                + adder.target.name()
                + "\\E\\W+skill)\\b.*")) {
      assay
          .listener()
          .problem(
              Problem.warning(
                  null,
                  "the task names the skill, which the baseline does not have",
                  "Take the name out of the saved case."));
    }
    return made;
  }

  private SavedConversation conversation(Path file, PastedSecrets pasted) throws IOException {
    Position position = Position.of(context.name(file));
    if (!Files.isRegularFile(file)) {
      throw new ProblemException(
          position, "there is no such file", "--from-history finds this project's conversations.");
    }
    SavedConversation conversation =
        ConversationReader.read(file, project, pasted::learn)
            .orElseThrow(
                () ->
                    new ProblemException(
                        position,
                        "this is no saved conversation of Claude Code, Codex, Gemini CLI or"
                            + " OpenCode",
                        "--from-history finds those of this project. OpenCode's are what `opencode"
                            + " export ID` prints."));
    if (conversation.parent() != null) {
      throw new ProblemException(
          position,
          "this is a subagent's part of a conversation, in which the user does not speak",
          "Name the file of the conversation "
              + Words.excerpt(conversation.parent(), 60)
              + ", or use --from-history.");
    }
    if (conversation.messages().isEmpty()) {
      throw new ProblemException(
          position,
          "the user asks for nothing in this conversation",
          conversation.gaps().isEmpty()
              ? null
              : "This could not be read: " + String.join("; ", conversation.gaps()) + ".");
    }
    return conversation;
  }

  /** The user or the agent may have repeated a value from .env without its name. */
  private static void learnKeyFiles(Repository repository, KnownSecrets known) throws IOException {
    for (String path : repository.untracked()) {
      Path file = repository.root().resolve(path);
      if (KeyFiles.mayBeOne(path)
          && Files.isRegularFile(file)
          && Files.isReadable(file)
          && Files.size(file) <= KeyFiles.LARGEST) {
        known.addAgentKeyFile(path, Files.readAllBytes(file));
      }
    }
  }

  /** Empty if the user would rather not have the conversation sent. */
  private Optional<ConversationDraft> draft(
      ConversationCase one, AgentAndModel author, AuthoringSession session) throws IOException {
    String asked = one.request();
    Drafter.Reading<ConversationDraft> reading =
        reply -> ConversationDraft.read(reply, one.messages());
    boolean isNew = session.drafter.earlier(author, asked, reading).draft() == null;
    if (isNew) {
      List<UserMessage> sent =
          one.messages().stream()
              .limit(ConversationDraft.MOST_MESSAGES)
              .filter(message -> !message.text().isEmpty())
              .toList();
      session.show(
          sent.stream()
              .map(message -> "  > " + Printable.line(Words.excerpt(message.text(), 300)) + "\n")
              .collect(Collectors.joining("", "\nYour messages, with secrets masked:\n", "\n")));
    }
    session.drafter.announce(author, asked, reading, DraftSize.ONE_CASE);
    if (isNew
        && !session.maySend(
            "these, with the agent's last words before each,", author, "in one call")) {
      return Optional.empty();
    }
    return Optional.of(session.drafter.ask(author, asked, reading));
  }

  @Override
  public void close() throws IOException {
    processes.close();
  }
}
