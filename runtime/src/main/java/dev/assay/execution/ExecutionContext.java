package dev.assay.execution;

import dev.assay.judgment.ModelRequest;
import dev.assay.masking.MaskedFolder;
import dev.assay.probe.Prober;
import dev.assay.runner.AgentCaller;
import dev.assay.runner.Attachments;
import dev.assay.runner.Job;
import dev.assay.runner.QuestionSender;
import dev.assay.runner.Runner;
import dev.assay.runner.Runners;
import dev.assay.runner.Traits;
import dev.assay.sandbox.Sandbox;
import dev.assay.secret.Secrets;
import dev.assay.suite.Access;
import dev.assay.suite.AgentAndModel;
import dev.assay.suite.Task;
import dev.assay.workspace.FixtureCopies;
import dev.assay.workspace.GitIndex;
import dev.assay.workspace.Scratch;
import dev.assay.workspace.Workspace;
import java.io.IOException;
import java.util.List;
import java.util.function.BooleanSupplier;

/**
 * The runners, sandbox, temporary folder and clock with which agents are called and probes are run.
 *
 * @param cancelled becomes true when the user interrupts
 */
public record ExecutionContext(
    Runners runners,
    AgentCaller caller,
    QuestionSender questions,
    Prober prober,
    Scratch scratch,
    FixtureCopies fixtures,
    GitIndex gitIndex,
    BooleanSupplier cancelled) {
  Sandbox sandbox() {
    return prober.sandbox();
  }

  /** The values that an agent could repeat in its answer to a question. */
  public Secrets valuesKnownTo(AgentAndModel performer) {
    return caller.secrets().valueMasker(seesEnvironment(performer));
  }

  /** Those values, and tokens of well-known shapes. */
  Secrets secretsKnownTo(AgentAndModel performer) {
    return caller.secrets().outputMasker(seesEnvironment(performer));
  }

  boolean seesEnvironment(AgentAndModel performer) {
    return runners.of(performer).seesEnvironment(sandbox(), Task.of("", Access.NONE));
  }

  /** Whether pictures can be attached to a question for this agent. */
  boolean takesPictures(AgentAndModel performer) {
    return runners.of(performer).traits().can(Traits.Ability.PICTURES);
  }

  /** A question as it is sent. */
  String masked(String request) {
    return caller.secrets().outputMasker(false).mask(request);
  }

  /** Puts a question to an agent with no tools, in an empty workspace. No secret is sent. */
  public AgentCaller.CallResult ask(
      AgentAndModel performer, ModelRequest request, MaskedFolder folder) throws IOException {
    return ask(Job.Role.JUDGE, performer, request, folder);
  }

  /** The same for the model that plays a case's user. */
  AgentCaller.CallResult askAsUser(
      AgentAndModel performer, ModelRequest request, MaskedFolder folder) throws IOException {
    return ask(Job.Role.USER, performer, request, folder);
  }

  private AgentCaller.CallResult ask(
      Job.Role role, AgentAndModel performer, ModelRequest request, MaskedFolder folder)
      throws IOException {
    return questions.send(
        runners.of(performer),
        new Attachments(
            request.pictures(),
            request.replySchema(),
            masked(request.text().substring(0, request.sharedChars())).length()),
        folder,
        attachments -> call(role, performer, request.text(), attachments, folder));
  }

  private AgentCaller.CallResult call(
      Job.Role role,
      AgentAndModel performer,
      String text,
      Attachments attachments,
      MaskedFolder folder)
      throws IOException {
    Runner runner = runners.of(performer);
    try (Workspace empty = scratch.newWorkspace()) {
      if (runner.traits().can(Traits.Ability.SEARCHES_PARENTS)) {
        empty.makeRepository(List.of());
      }
      return caller.call(
          runner,
          performer.model(),
          new Job(
              role,
              Task.of(masked(text), Access.NONE),
              Job.GivenGuidance.NOTHING,
              attachments,
              new Job.Place(empty.root(), empty.temp(), sandbox(), null, () -> false),
              text.hashCode(),
              false),
          folder);
    }
  }
}
