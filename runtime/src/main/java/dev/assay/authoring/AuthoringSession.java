package dev.assay.authoring;

import static java.util.Objects.requireNonNull;

import dev.assay.api.Assay;
import dev.assay.api.Question;
import dev.assay.api.RunRequest;
import dev.assay.api.Trial;
import dev.assay.files.Disk;
import dev.assay.files.UserFiles;
import dev.assay.load.GuidanceReader;
import dev.assay.render.Summary;
import dev.assay.render.Text;
import dev.assay.report.RunReport;
import dev.assay.secret.Secrets;
import dev.assay.secret.SuiteSecrets;
import dev.assay.session.ProcessContext;
import dev.assay.session.Session;
import dev.assay.store.Store;
import dev.assay.suite.Agent;
import dev.assay.suite.AgentAndModel;
import dev.assay.suite.Condition;
import dev.assay.suite.Guidance;
import dev.assay.suite.Suite;
import dev.assay.value.Problem;
import dev.assay.value.ProblemException;
import dev.assay.value.Problems;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * What one authoring operation works with: a model that drafts, runs that test, versions of the
 * guidance, and one budget for it all.
 */
final class AuthoringSession implements AutoCloseable {
  final Store store;
  final Drafter drafter;
  final TrialRunner trials;
  final CommandBudget commandBudget;
  private final Assay assay;
  private final Suite suite;
  private final Session session;

  AuthoringSession(Assay outer, Suite suite, RunRequest request) {
    this(
        outer,
        suite,
        request,
        new CommandBudget(request.budget(), outer.settings().context().cancelled()));
  }

  /** Takes a budget that other sessions may draw on too. */
  AuthoringSession(Assay outer, Suite suite, RunRequest request, CommandBudget commandBudget) {
    Trial.check(request);
    if (request.agents().size() > 1 || request.models().size() > 1) {
      throw new ProblemException("this works with one agent and model at a time", null);
    }
    this.suite = suite;
    assay = Assay.open(outer.settings(), new OnceListener(outer.listener()), outer.approvals());
    ProcessContext context = assay.settings().context();
    store = context.store();
    new SuiteSecrets(store.secrets()).learn(suite);
    session = new Session(context, store, Path.of(suite.file()));
    this.commandBudget = commandBudget;
    drafter = new Drafter(assay, suite, request, session, store, commandBudget);
    trials = new TrialRunner(assay, suite, request, store, commandBudget);
  }

  /** A condition like the suite's candidate, with this version of the guidance. */
  Condition condition(String name, GuidanceText version, boolean original) throws IOException {
    boolean inlined = suite.settings().agent().agent() instanceof Agent.Http;
    Condition like =
        suite.conditions().reversed().stream()
            .filter(
                one ->
                    one.role() == Condition.Role.TESTED
                        && one.ref() == null
                        && one.own().equals(Guidance.NONE)
                        && (version.skill() ? one.usesSkill() : one.usesPrompt()))
            .findFirst()
            .orElseGet(
                () ->
                    Condition.builtIn(
                            !version.skill()
                                ? "prompt"
                                : inlined
                                    ? "skill-inlined"
                                    : suite.guidance().prompt() != null ? "prompt+skill" : "skill",
                            null)
                        .orElseThrow());
    if (original) {
      return like.named(name, null);
    }
    var problems = new Problems();
    var reader = new GuidanceReader(assay.settings().context().documents(problems));
    Path copy = version.stageIn(session.scratch().newWorkspace().root());
    var own =
        version.skill()
            ? new Guidance(null, reader.edited(copy, version.folder()).stream().toList())
            : new Guidance(
                reader
                    .editedPrompt(copy, Path.of(requireNonNull(suite.guidance().prompt()).file()))
                    .map(
                        prompt ->
                            prompt.delivered(requireNonNull(suite.guidance().prompt()).usual()))
                    .orElse(null),
                List.of());
    problems.stopOnError();
    return like.giving(
            new Condition.Gives(like.usesPrompt(), like.usesSkill(), own, like.delivery(), null))
        .named(name, null);
  }

  /** The suite's guidance, if an edit could be written back to it. */
  GuidanceText editable() throws IOException {
    GuidanceText guidance = GuidanceText.of(suite);
    Optional<Problem> obstacle = guidance.obstacle();
    if (obstacle.isPresent()) {
      throw new ProblemException(List.of(obstacle.get()));
    }
    return guidance;
  }

  /** Keeps a version in the store, and gives its path. */
  Path copy(GuidanceText version) throws IOException {
    store.create();
    return version.keepIn(store.root().resolve("versions"), store.secrets().inputMasker());
  }

  /** Keeps a version, and says where it is. */
  String where(GuidanceText version) throws IOException {
    Secrets secrets = store.secrets().inputMasker();
    return copy(version)
        + (version.files().values().stream().allMatch(text -> secrets.mask(text).equals(text))
            ? ""
            : " (with marks in place of its secrets)");
  }

  /**
   * Writes a version into the author's files, whole or not at all, and says where the old one is.
   */
  String apply(GuidanceText version, GuidanceText original) throws IOException {
    String old = where(original);
    String kept = where(version);
    try (var files = new UserFiles()) {
      for (GuidanceText.Edit edit : version.editsTo(original)) {
        Path draft = files.write(edit.file(), out -> out.write(edit.content()));
        if (edit.newScript()) {
          draft.toFile().setExecutable(true);
        }
      }
      files.commit();
    } catch (IOException e) {
      throw new ProblemException(
          "the edit was not written, and your files are as they were: " + Disk.describe(e),
          "The new version is in " + kept + ". Running the command again costs nothing.");
    }
    return old;
  }

  /** Asks whether to spend more. {@code usual} is the answer if the user is not asked. */
  boolean maySpend(String question, boolean usual) {
    return assay.approvals().confirm(Question.Kind.SPENDING, question, usual);
  }

  /**
   * Asks whether to send some of the user's own work to a model. Unlike other spending, this does
   * not go ahead if nobody can be asked.
   *
   * @param size how many calls that takes, in words
   */
  boolean maySend(String what, AgentAndModel author, String size) {
    requireSomeoneToAsk("Pass --yes to agree, or --no-model to send nothing.");
    return maySpend("Send " + what + " to " + author + ", " + size + "?", true);
  }

  /** Throws unless the user can be asked, or has agreed beforehand. */
  void requireSomeoneToAsk(String hint) {
    if (!assay.approvals().canAsk() && !assay.approvals().assumeYes()) {
      throw new ProblemException("nothing was sent or saved, since nobody could be asked", hint);
    }
  }

  /**
   * Asks whether to edit the user's files. If the user is not asked, the answer is yes only if the
   * edit is shown to help and they agreed beforehand.
   */
  boolean mayEdit(String question, boolean helps) {
    return assay
        .approvals()
        .confirm(Question.Kind.EDIT, question, helps && assay.approvals().assumeYes());
  }

  /** Says what is about to happen, apart from the results. */
  void tell(String line) {
    assay.listener().message(line);
  }

  void show(String text) {
    show(_ -> text);
  }

  /** The user's own files may be quoted, so each secret is shown by its name. */
  void show(Text result) {
    assay
        .listener()
        .step(
            style ->
                store.secrets().inputMasker().named((name, _) -> name).mask(result.text(style)));
  }

  void show(RunReport report) {
    show(style -> "\n" + new Summary(report).verdict(style) + "Run: " + report.run() + "\n\n");
  }

  AuthoringResult result(AuthoringResult.Steps steps, AuthoringResult.Edit edit, Advice next) {
    return new AuthoringResult(steps, edit, trials.runs(), commandBudget.spent(), next);
  }

  @Override
  public void close() throws IOException {
    session.close();
  }
}
