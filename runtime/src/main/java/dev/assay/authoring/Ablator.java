package dev.assay.authoring;

import dev.assay.api.Assay;
import dev.assay.api.RunRequest;
import dev.assay.render.Printable;
import dev.assay.stats.Safety;
import dev.assay.suite.Case;
import dev.assay.suite.Condition;
import dev.assay.suite.Suite;
import dev.assay.value.Problem;
import dev.assay.value.ProblemException;
import dev.assay.value.Problems;
import dev.assay.value.Words;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The loop of {@code ablate}: one run without each section in turn, then a final test without all
 * that can go.
 *
 * @param writable whether a shorter version could be written to the user's files
 */
record Ablator(
    AuthoringSession authoringSession, GuidanceText whole, List<Case> cases, boolean writable) {
  private static final int MOST_SECTIONS = 30;

  static AuthoringResult run(Assay assay, RunRequest request) throws IOException {
    var problems = new Problems();
    Suite suite = assay.settings().context().reader(problems).read(request.target());
    problems.stopOnError();
    GuidanceText whole = GuidanceText.of(suite);
    Optional<Problem> obstacle = whole.obstacle();
    obstacle.ifPresent(
        found ->
            problems.warn(
                found.position(),
                found.message(),
                "The shorter version is only saved in the store."));
    problems.all().forEach(assay.listener()::problem);
    List<Section> sections = Section.of(whole.text());
    if (sections.size() < 2 || sections.size() > MOST_SECTIONS) {
      throw new ProblemException(
          whole.main()
              + " has "
              + Words.count(sections.size(), "section")
              + ", and it takes from 2 to "
              + MOST_SECTIONS,
          "Sections start at Markdown headings or, if there are none, at paragraphs.");
    }
    try (var authoringSession = new AuthoringSession(assay, suite, request)) {
      return new Ablator(authoringSession, whole, suite.ownCases(), obstacle.isEmpty())
          .ablate(sections);
    }
  }

  private AuthoringResult ablate(List<Section> sections) throws IOException {
    var conditions = new ArrayList<>(List.of(authoringSession.condition("whole", whole, true)));
    for (int i = 0; i < sections.size(); i++) {
      conditions.add(
          authoringSession.condition(
              "without-" + (i + 1), without(List.of(sections.get(i))), false));
    }
    TrialRunner.Finished each =
        authoringSession.trials.run(conditions, cases, TrialRunner.Purpose.EXPLORE);
    if (each == null) {
      return authoringSession.result(
          new AuthoringResult.Cuts(List.of()), AuthoringResult.Edit.NONE);
    }
    var ablation = new Ablation(sections, each.report());
    authoringSession.show("\n" + ablation.text());
    return authoringSession.result(
        new AuthoringResult.Cuts(ablation.rows()),
        ablation.idle().isEmpty()
            ? AuthoringResult.Edit.NONE
            : confirm(conditions.getFirst(), ablation.idle()));
  }

  /** Sections that can each go may still not go together, as when two say the same thing. */
  private AuthoringResult.Edit confirm(Condition baseline, List<Section> idle) throws IOException {
    authoringSession.show(
        Printable.line(
                "The final test, without "
                    + Words.some(idle.stream().map(Section::title).toList())
                    + ", saving about "
                    + idle.stream().mapToInt(Section::tokens).sum()
                    + " tokens:")
            + "\n");
    GuidanceText shorter = without(idle);
    TrialRunner.Finished test =
        authoringSession.trials.run(
            List.of(baseline, authoringSession.condition("shorter", shorter, false)),
            cases,
            TrialRunner.Purpose.CONFIRM);
    String path = authoringSession.copy(shorter).toString();
    if (test == null) {
      return new AuthoringResult.Edit(false, path, null);
    }
    authoringSession.show(test.report());
    boolean safe = test.comparison().theseCases().gate() == Safety.PASS;
    boolean applied =
        safe
            && writable
            && authoringSession.mayEdit(
                "Write the shorter version to " + whole.folder() + "?", false);
    String outcome =
        applied
            ? "Wrote "
                + whole.main()
                + ". The old version is in "
                + authoringSession.apply(shorter, whole)
            : (safe ? "" : "Harm from these cuts together is not ruled out. ")
                + "Your files are as they were. The shorter version is in "
                + authoringSession.where(shorter);
    authoringSession.show(Printable.line(outcome) + "\n");
    return new AuthoringResult.Edit(applied, path, test.report());
  }

  private GuidanceText without(List<Section> cut) {
    return whole.with(Map.of(whole.main(), Section.without(whole.text(), cut)));
  }
}
