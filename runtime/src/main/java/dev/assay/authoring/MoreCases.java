package dev.assay.authoring;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.assay.format.Records;
import dev.assay.load.QueryReader;
import dev.assay.render.Printable;
import dev.assay.suite.AgentAndModel;
import dev.assay.value.ProblemException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Has a model find the instructions that no case exercises, and offers cases for them. */
record MoreCases(CaseAdder adder, int count) {
  /** Gives the files that were saved. */
  List<Path> draft() throws IOException {
    InitTarget target = adder.target;
    if (adder.suite.cases().isEmpty()) {
      throw new ProblemException(
          "there are no cases to add to",
          "Draft the first ones: assay init " + target.shown(target.path()));
    }
    Path triggers = target.suiteFile().resolveSibling("triggers.json");
    boolean needsTriggers =
        !target.isPrompt()
            && adder.suite.triggers().isEmpty()
            && QueryReader.filesOf(target.path()).isEmpty()
            && Files.notExists(triggers, NOFOLLOW_LINKS);
    try (AuthoringSession session = adder.openSession()) {
      var coverage =
          new CoverageRequest(
              target.textForModel(adder.suite, ""),
              adder.suite.cases(),
              count,
              needsTriggers,
              session.store.secrets().outputMasker(true));
      AgentAndModel author = target.author(session);
      boolean paid =
          session.drafter.announce(
              author, coverage.text(), coverage::read, DraftSize.ofCases(count));
      // The cases may have come from private conversations.
      session.requireSomeoneToAsk("Pass --yes to agree to sending the guidance and its cases.");
      if (paid
          && !session.maySpend(
              "Send the guidance and its cases to "
                  + author
                  + ", to draft up to "
                  + count
                  + " more in one call?",
              true)) {
        return List.of();
      }
      CoverageRequest.Reply reply = session.drafter.ask(author, coverage.text(), coverage::read);
      session.show("\n" + Printable.text(reply.preview()) + "\n");
      if (paid) {
        session.drafter.tellSpent();
      }
      var cases = new ArrayList<CaseAdder.NewCase>();
      for (CoverageRequest.Added added : reply.added()) {
        var draft = added.draft();
        String id = draft.id();
        for (int number = 2; isTaken(id, cases); number++) {
          id = draft.id() + "-" + number;
        }
        cases.add(
            new CaseAdder.NewCase(
                id,
                Yaml.comment("Drafted by a model, for the instruction: " + added.instruction())
                    + draft.withId(id).yaml("access: write\n"),
                Map.of()));
      }
      List<Path> saved =
          adder.offer(
              cases,
              reply.triggers().isEmpty()
                  ? Map.of()
                  : Map.of(
                      triggers,
                      Records.pretty(new DraftedCases(List.of(), reply.triggers()).triggersJson())
                          + "\n"));
      if (!saved.isEmpty()) {
        session.tell(
            "A model wrote these, so read them. Then: " + target.runCommand() + " --allow-write");
      }
      return saved;
    }
  }

  private boolean isTaken(String id, List<CaseAdder.NewCase> added) {
    return adder.has(id) || added.stream().anyMatch(one -> one.id().equalsIgnoreCase(id));
  }
}
