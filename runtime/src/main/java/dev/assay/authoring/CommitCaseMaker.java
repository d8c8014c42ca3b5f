package dev.assay.authoring;

import static java.util.Objects.requireNonNull;

import dev.assay.authoring.CommitCases.Row;
import dev.assay.authoring.CommitCases.State;
import dev.assay.files.Disk;
import dev.assay.git.Git;
import dev.assay.git.Repository;
import dev.assay.git.Repository.Commit;
import dev.assay.load.Discovery;
import dev.assay.process.Environment;
import dev.assay.process.Processes;
import dev.assay.render.Printable;
import dev.assay.secret.KeyFiles;
import dev.assay.secret.PastedSecrets;
import dev.assay.session.ProcessContext;
import dev.assay.suite.AgentAndModel;
import dev.assay.value.ProblemException;
import dev.assay.value.Words;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Makes a case of each commit whose tests tell before from after. Only those get a paid call. */
final class CommitCaseMaker implements AutoCloseable {
  private static final int MOST_FILES_SHOWN = 200;

  private final CaseAdder adder;
  private final InitRequest.FromCommits options;
  private final boolean noModel;
  private final ProcessContext context;
  private final Repository repository;
  private final AuthoringSession session;
  private final Processes processes = new Processes();
  private final Map<String, Row> rows = new LinkedHashMap<>();

  /** A commit whose tests have been seen to tell. */
  private record Proven(CommitChange change, CommitTask task) {}

  CommitCaseMaker(CaseAdder adder, InitRequest.FromCommits options, boolean noModel) {
    this.adder = adder;
    this.options = options;
    this.noModel = noModel;
    context = adder.assay.settings().context();
    Path root =
        Git.root(context.workingFolder())
            .or(() -> Git.root(adder.target.path()))
            .orElseThrow(
                () ->
                    new ProblemException(
                        "--from-commits needs a git checkout, and this folder is in none", null));
    session = adder.openSession();
    var environment = new Environment(context.variables(), session.store.secrets());
    repository = new Repository(new Git(processes, environment), Discovery.real(root));
  }

  CommitCases run() throws IOException {
    List<Commit> commits = repository.commits(options.range());
    if (commits.isEmpty()) {
      throw new ProblemException(
          "there is no commit in " + Words.quote(options.range()),
          "The older end comes first, as in HEAD~20..HEAD.");
    }
    AgentAndModel author = noModel ? null : adder.target.author(session);
    session.requireSomeoneToAsk("Pass --yes to agree beforehand.");
    var trial =
        new CommitTrial(
            adder,
            repository,
            options,
            processes.folder(),
            new OnceListener(adder.assay.listener()));
    var proven = new ArrayList<Proven>();
    session.tell(
        "Trying the tests of "
            + Words.count(commits.size(), "commit")
            + ", before and after each. This calls no model.");
    for (Commit commit : commits) {
      if (context.cancelled().getAsBoolean()) {
        throw new ProblemException("interrupted", null);
      }
      examine(commit, trial).ifPresent(proven::add);
    }
    var cases = new ArrayList<CaseAdder.NewCase>();
    for (Map.Entry<CommitChange, String> task :
        (author == null ? fromMessages(proven) : drafted(proven, author)).entrySet()) {
      cases.add(trial.newCase(task.getKey(), task.getValue()));
      session.show("\n" + Printable.text(cases.getLast().yaml()) + "\n");
    }
    List<Path> saved = adder.offer(cases, Map.of());
    return new CommitCases(
        saved,
        List.copyOf(rows.values()),
        session.commandBudget.spent(),
        next(!saved.isEmpty(), !proven.isEmpty()));
  }

  private Optional<Proven> examine(Commit commit, CommitTrial trial) throws IOException {
    var pasted = new PastedSecrets();
    pasted.learn(commit.message());
    var row =
        new Row(
            commit.id(),
            masked(commit.subject(), pasted),
            State.UNSUITABLE,
            commit.parents().isEmpty() ? "has no parent" : "is a merge");
    if (adder.has(CommitTrial.idOf(commit))) {
      note(row.as(State.HAS_CASE, "has a case already"));
      return Optional.empty();
    }
    if (commit.parents().size() != 1) {
      note(row);
      return Optional.empty();
    }
    CommitChange change = CommitChange.of(repository, commit, options, folder());
    Optional<String> obstacle = change.obstacle();
    Row tried =
        obstacle.isPresent() ? row.as(State.UNSUITABLE, obstacle.get()) : trial.run(change, row);
    note(tried);
    if (tried.state() != State.KEPT) {
      return Optional.empty();
    }
    String code =
        diff(commit, Stream.concat(change.code().stream(), change.deletedCode().stream()));
    String tests = diff(commit, change.tests().stream());
    pasted.learn(code);
    pasted.learn(tests);
    return Optional.of(
        new Proven(
            change,
            new CommitTask(
                commit.id(),
                masked(commit.message(), pasted),
                masked(code, pasted),
                masked(tests, pasted))));
  }

  /** Where the user's commands are meant to run, from the root; empty for the root itself. */
  private String folder() {
    Path working = Discovery.real(context.workingFolder());
    return working.startsWith(repository.root()) ? Disk.relative(repository.root(), working) : "";
  }

  private String diff(Commit commit, Stream<String> paths) throws IOException {
    return repository.diff(
        commit,
        paths
            .filter(
                path ->
                    !KeyFiles.mayBeOne(path)
                        && !path.matches("(?s).*[.-]lock(\\.json|\\.yaml)?|(.*/)?go\\.sum"))
            .limit(MOST_FILES_SHOWN)
            .toList());
  }

  private String masked(String text, PastedSecrets pasted) {
    return pasted.mask(text, session.store.secrets());
  }

  private Map<CommitChange, String> fromMessages(List<Proven> proven) {
    var tasks = new LinkedHashMap<CommitChange, String>();
    for (Proven one : proven) {
      one.task
          .fromMessage()
          .ifPresentOrElse(
              task -> tasks.put(one.change, task),
              () ->
                  note(
                      one,
                      State.UNSUITABLE,
                      "its message gives the change away, so only a model can word its task"));
    }
    return tasks;
  }

  /** After a failure that would recur, the tasks that are paid for are still offered. */
  private Map<CommitChange, String> drafted(List<Proven> proven, AgentAndModel author)
      throws IOException {
    var tasks = new LinkedHashMap<CommitChange, String>();
    var open = new ArrayList<Proven>();
    for (Proven one : proven) {
      String earlier = session.drafter.earlier(author, one.task.request(), one.task::read).draft();
      if (earlier == null) {
        open.add(one);
      } else {
        tasks.put(one.change, earlier);
      }
    }
    if (!open.isEmpty()) {
      new DraftSize(
              open.stream()
                  .map(
                      one ->
                          session.drafter.request(author, one.task.request(), DraftSize.ONE_CASE))
                  .toList())
          .tell(adder.assay.listener());
    }
    boolean agreed =
        open.isEmpty()
            || session.maySend(
                "the messages and diffs of " + Words.count(open.size(), "commit"),
                author,
                "in " + Words.count(open.size(), "call"));
    String stop = null;
    for (Proven one : open) {
      if (!agreed || stop != null) {
        note(
            one,
            agreed ? State.ERRORED : State.UNRUN,
            "no task was drafted" + (stop == null ? "" : ": " + stop));
        continue;
      }
      try {
        tasks.put(
            one.change,
            session.drafter.tryAsking(author, one.task.request(), one.task::read, true));
      } catch (MalformedException e) {
        note(one, State.ERRORED, String.valueOf(e.getMessage()));
      } catch (ProblemException e) {
        stop = e.problems().getFirst().message();
        note(one, State.ERRORED, "no task was drafted: " + stop);
      }
    }
    return tasks;
  }

  private void note(Proven one, State state, String why) {
    note(requireNonNull(rows.get(one.change.commit().id())).as(state, why));
  }

  private void note(Row row) {
    rows.put(row.commit(), row);
    session.tell("  " + row.line());
  }

  private String next(boolean saved, boolean anyProven) {
    if (saved) {
      return (noModel
              ? "read the tasks, since a commit's message may say too much or too little. Then: "
              : "read the tasks, since a model wrote them. Then: ")
          + adder.target.runCommand()
          + " --allow-shell";
    }
    if (anyProven) {
      return has(State.ERRORED)
          ? "see to the errors, and run the same command again."
          : "run the command again when you want the cases.";
    }
    return has(State.FAILS_AFTER) || has(State.ERRORED)
        ? "see why above. Tests run on a fresh copy with no network, so install what they need with"
            + " --setup, as in --setup 'npm ci'."
        : "try other commits. If the tests have unusual names, give them with --test-files"
            + " PATTERN.";
  }

  private boolean has(State state) {
    return rows.values().stream().anyMatch(row -> row.state() == state);
  }

  @Override
  public void close() throws IOException {
    try (processes) {
      session.close();
    }
  }
}
