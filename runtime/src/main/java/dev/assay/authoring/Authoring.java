package dev.assay.authoring;

import dev.assay.api.Assay;
import dev.assay.api.RunRequest;
import dev.assay.plan.JudgeOverrides;
import dev.assay.session.ProcessContext;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Writes and improves suites and guidance with a model's help. Each operation finds what it has
 * already paid for, so running it again resumes it. None changes the user's files without their
 * approval.
 */
public record Authoring(Assay assay) {
  /**
   * Has a model propose edits from the training cases, and tests the best once on the held-out
   * ones. If the request has queries, only the skill's description is edited.
   *
   * @param author the agent that proposes; by default the one under test
   * @param iterations the most proposals; null for one, or as many as the user asks for
   */
  public AuthoringResult improve(
      RunRequest request, JudgeOverrides author, @Nullable Integer iterations) throws IOException {
    return Improver.run(assay, request, author, iterations);
  }

  /**
   * Takes out each section of the guidance in turn, and offers to remove those that are shown to do
   * no work.
   */
  public AuthoringResult ablate(RunRequest request) throws IOException {
    return Ablator.run(assay, request);
  }

  /**
   * Reads the skill or prompt that is the request's target, to draft its first cases: as
   * assay.yaml, or else as evals.json.
   */
  public CaseDrafter firstCases(RunRequest request, boolean asSuite) throws IOException {
    return new CaseDrafter(assay, request, request.target(), asSuite);
  }

  /**
   * Drafts so many cases for each skill that has none in the folder that is the request's target.
   * One question covers the calls and the files, and one budget all the calls.
   */
  public FolderDrafts firstCasesInFolder(RunRequest request, int count, boolean asSuite)
      throws IOException {
    try (var drafter = new FolderDrafter(assay, request, count, asSuite)) {
      return drafter.run();
    }
  }

  /**
   * Does what {@code assay init} does with these options.
   *
   * @param user gives the line that the user types; called only if the approvals can ask
   */
  public InitResult init(InitRequest request, UnaryOperator<String> user) throws IOException {
    return new Initializer(this, request, user).run();
  }

  /**
   * Suggests checks from a run's outputs, and offers a regression case. Gives the files that were
   * saved.
   *
   * @param request the agent that suggests, and its budget
   * @param attempt the failure to make the case of; null for the first with the guidance
   */
  public List<Path> suggest(
      RunRequest request, String run, @Nullable String attempt, boolean noModel)
      throws IOException {
    return new SuggestFromRun(assay, request).suggest(run, attempt, noModel);
  }

  /**
   * Installs the skill with which a coding agent can drive Assay, by default in this checkout.
   * Gives the files that were saved.
   */
  public List<Path> installAgentSkill(@Nullable Path target) throws IOException {
    ProcessContext context = assay.settings().context();
    String text = Files.readString(assay.settings().bundled("skills/assay/SKILL.md"));
    Path project = target != null ? context.resolve(target) : context.projectRoot();
    var files = new LinkedHashMap<Path, String>();
    // Claude Code looks in one folder, and the other CLIs in the other, which is often a link to
    // it.
    boolean linked =
        Stream.of("", "skills", "skills/assay")
            .anyMatch(
                part ->
                    isSame(
                        project.resolve(".claude").resolve(part),
                        project.resolve(".agents").resolve(part)));
    for (String client : linked ? List.of(".claude") : List.of(".claude", ".agents")) {
      Path file = project.resolve(client).resolve("skills/assay/SKILL.md");
      if (!Files.exists(file) || !Files.readString(file).equals(text)) {
        files.put(file, text);
      }
    }
    var saver = new FileSaver(assay, List.of());
    String next = "Now ask your coding agent to test a skill with Assay.";
    // Calling this is itself the approval, unless it would replace the user's own edits.
    return files.keySet().stream().anyMatch(Files::exists)
        ? saver.offer(files, next)
        : saver.save(files, next);
  }

  private static boolean isSame(Path one, Path other) {
    try {
      return Files.isSameFile(one, other);
    } catch (IOException e) {
      return false;
    }
  }
}
