package dev.assay.authoring;

import dev.assay.api.Approvals;
import dev.assay.load.Discovery;
import dev.assay.load.GuidanceReader;
import dev.assay.render.Printable;
import dev.assay.session.Editor;
import dev.assay.session.ProcessContext;
import dev.assay.value.ProblemException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.UnaryOperator;

/**
 * Decides what {@code init} is to do, and asks for what the request leaves open.
 *
 * @param user gives the line that the user types in answer to a question
 */
record Initializer(Authoring authoring, InitRequest request, UnaryOperator<String> user) {
  InitResult run() throws IOException {
    return switch (request.source()) {
      case InitRequest.FromGuidance _ -> fromGuidance(path());
      case InitRequest.More(int count) -> more(count);
      case InitRequest.From from -> from(from);
      case InitRequest.FromHistory(List<String> picked) -> {
        // The conversations can be listed without saying which skill a case would be for.
        boolean listsOnly =
            picked.isEmpty() && (request.target() == null || isFolderOfSkills(path()));
        try (var maker = new ConversationCaseMaker(authoring.assay(), request)) {
          yield maker.fromHistory(listsOnly ? null : adder("--from-history"), picked, user);
        }
      }
      case InitRequest.FromCommits commits -> {
        try (var maker =
            new CommitCaseMaker(adder("--from-commits"), commits, request.cases().noModel())) {
          yield maker.run();
        }
      }
    };
  }

  private InitResult more(int count) throws IOException {
    if (request.cases().noModel() || request.cases().replace()) {
      throw new ProblemException(
          "--more has a model add to the cases, so it does not go with "
              + (request.cases().noModel() ? "--no-model" : "--replace"),
          null);
    }
    return new InitResult.Saved(new MoreCases(adder("--more"), count).draft());
  }

  private InitResult from(InitRequest.From from) throws IOException {
    Path file = context().resolve(Path.of(from.fileOrRun()));
    if (Files.isRegularFile(file) || from.fileOrRun().matches(".*\\.jsonl?")) {
      if (from.attempt() != null) {
        throw new ProblemException("--attempt is for a run, and --from names a file", null);
      }
      try (var maker = new ConversationCaseMaker(authoring.assay(), request)) {
        return maker.fromFile(adder("--from"), file);
      }
    }
    if (request.target() != null && isFolderOfSkills(path())) {
      throw new ProblemException(
          "--from is for one suite's run" + andIsFolder(path()),
          "Leave out the folder: assay init --from RUN");
    }
    return new InitResult.Saved(
        authoring.suggest(
            request.author().on(Path.of(".")),
            from.fileOrRun(),
            from.attempt(),
            request.cases().noModel()));
  }

  private CaseAdder adder(String option) throws IOException {
    Path path = path();
    if (isFolderOfSkills(path)) {
      throw new ProblemException(
          option + " is for one skill or prompt" + andIsFolder(path),
          "Name that skill's folder, or a prompt file such as AGENTS.md.");
    }
    return new CaseAdder(authoring.assay(), request.author().on(path), request.cases().replace());
  }

  private InitResult fromGuidance(Path path) throws IOException {
    InitRequest.Cases cases = request.cases();
    if (isFolderOfSkills(path)) {
      refuseOptionsForOne(path);
      return authoring.firstCasesInFolder(
          request.author().on(path), cases.count(), cases.asSuite());
    }
    CaseDrafter drafter =
        authoring.firstCases(request.author().on(path), cases.asSuite() || cases.noModel());
    Optional<Path> existing = drafter.existing();
    if (existing.isPresent() && !cases.replace() && !offerExisting(existing.get())) {
      return new InitResult.Saved(List.of());
    }
    return new InitResult.Saved(
        cases.noModel() ? drafter.template() : drafter.draft(cases.count()));
  }

  private static boolean isFolderOfSkills(Path path) {
    return Files.isDirectory(path)
        && GuidanceReader.skillFile(path).isEmpty()
        && !Discovery.under(path).skills().isEmpty();
  }

  private void refuseOptionsForOne(Path folder) {
    if (request.cases().replace() || request.cases().noModel()) {
      throw new ProblemException(
          (request.cases().replace() ? "--replace" : "--no-model")
              + " is for one skill"
              + andIsFolder(folder),
          "Name that skill's folder, or leave the option out to draft for the skills that have no"
              + " cases.");
    }
  }

  private String andIsFolder(Path folder) {
    return ", and " + context().name(folder) + " is a folder of skills";
  }

  private Path path() {
    Path target = request.target();
    String typed =
        target != null
            ? target.toString()
            : authoring.assay().approvals().canAsk()
                ? user.apply("The path of the skill or prompt:")
                : "";
    if (target == null && typed.isEmpty()) {
      throw new ProblemException(
          "no skill or prompt is named", "For example: assay init skills/release-notes");
    }
    return context()
        .resolve(
            Path.of(
                typed.startsWith("~/")
                    ? context().variable("HOME").orElse("~") + typed.substring(1)
                    : typed));
  }

  /** Says whether the cases are to be replaced. */
  private boolean offerExisting(Path file) throws IOException {
    String shown = Printable.argument(context().name(file));
    tell("There are cases already, in " + shown + ".");
    Approvals approvals = authoring.assay().approvals();
    String choice =
        approvals.canAsk() && !approvals.assumeYes()
            ? user.apply("Use, edit or replace them? [U/e/r]").toLowerCase(Locale.ROOT)
            : "";
    if (choice.matches("r|replace")) {
      return true;
    }
    if (choice.matches("e|edit") && !Editor.open(file, context())) {
      tell("No EDITOR is set, so open that file yourself.");
    }
    tell(
        "To run them: assay run "
            + shown
            + " --allow-write. To add some, pass --more 5; to draft others, --replace.");
    return false;
  }

  private void tell(String line) {
    authoring.assay().listener().message(line);
  }

  private ProcessContext context() {
    return authoring.assay().settings().context();
  }
}
