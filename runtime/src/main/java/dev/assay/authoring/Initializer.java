package dev.assay.authoring;

import static java.util.Objects.requireNonNull;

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
    InitRequest.Cases cases = request.cases();
    String from = request.from();
    Path path = from != null && request.target() == null ? null : path();
    if (path != null && isFolderOfSkills(path)) {
      refuseOptionsForOne(path);
      return authoring.firstCasesInFolder(
          request.author().on(path), cases.count(), cases.asSuite());
    }
    if (from != null) {
      return new InitResult.Saved(
          authoring.suggest(
              request.author().on(Path.of(".")), from, request.attempt(), cases.noModel()));
    }
    CaseDrafter drafter =
        authoring.firstCases(
            request.author().on(requireNonNull(path)), cases.asSuite() || cases.noModel());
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
    String isFolder = ", and " + context().name(folder) + " is a folder of skills";
    if (request.from() != null || request.attempt() != null) {
      throw new ProblemException(
          (request.from() != null ? "--from" : "--attempt") + " is for one suite's run" + isFolder,
          "Leave out the folder: assay init --from RUN");
    }
    if (request.cases().replace() || request.cases().noModel()) {
      throw new ProblemException(
          (request.cases().replace() ? "--replace" : "--no-model") + " is for one skill" + isFolder,
          "Name that skill's folder, or leave the option out to draft for the skills that have no"
              + " cases.");
    }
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
    tell("To run them: assay run " + shown + " --allow-write. To draft others, pass --replace.");
    return false;
  }

  private void tell(String line) {
    authoring.assay().listener().message(line);
  }

  private ProcessContext context() {
    return authoring.assay().settings().context();
  }
}
