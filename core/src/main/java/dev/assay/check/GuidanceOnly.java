package dev.assay.check;

import dev.assay.suite.Check;
import dev.assay.suite.Criteria;
import dev.assay.suite.RubricItem;
import dev.assay.value.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A criterion that asks for a name or phrase which only the guidance tells.
 *
 * @param criterion the id of the check or rubric item
 */
public record GuidanceOnly(String caseId, String criterion, String label, String term) {
  /** The most characters of a criterion that are read. */
  private static final int LONGEST = 2000;

  /**
   * After these words, a clause names what must not be there, or only an example, a choice or a
   * source.
   */
  private static final Pattern NOT_DEMANDED =
      Pattern.compile(
          "(?i)\\b(?:not|no|never|without|avoids?|neither|instead of|rather than|such as|like|for"
              + " example|e\\.g|either|optionally|may|(?:one|any) of|per)\\b|n['’]t\\b");

  private static final Pattern CLAUSE_END = Pattern.compile("(?<!e\\.g|i\\.e)[.;] | but ");
  private static final Pattern OR_BEFORE =
      Pattern.compile("(?i)\\bor (?:(?:an?|the|to) )?[`'\"“]?[\\w./-]*$");
  private static final Pattern OR_AFTER = Pattern.compile("(?i)[`'\"”]?(?: \\w+)?,? \\(?or\\b");

  /**
   * Finds those of a case. Probes are programs, so what they ask for cannot be told.
   *
   * @param given all else that the agent gets, which is asked for only if some criterion has a term
   */
  public static List<GuidanceOnly> in(
      String caseId, Criteria criteria, GuidanceTerms guidance, Supplier<List<GivenTexts>> given) {
    Predicate<GuidanceTerms.Term> untold =
        term -> given.get().stream().noneMatch(texts -> texts.mayHold(term));
    var found = new ArrayList<GuidanceOnly>();
    for (Check check : criteria.checks()) {
      if (!check.forbids() && (check.required() || check.weightWhen(false) > 0)) {
        Function<String, Optional<GuidanceTerms.Term>> termOf =
            literal -> guidance.inLiteral(Words.head(literal, LONGEST)).filter(untold).findFirst();
        demands(check).stream()
            .filter(
                choices ->
                    !choices.isEmpty()
                        && choices.stream().allMatch(one -> termOf.apply(one).isPresent()))
            .findFirst()
            .flatMap(choices -> termOf.apply(choices.getFirst()))
            .ifPresent(
                term ->
                    found.add(new GuidanceOnly(caseId, check.id(), check.label(), term.text())));
      }
    }
    for (RubricItem item : criteria.rubric()) {
      if (item.weight() > 0 && !item.forbids() && !item.text().startsWith(RubricItem.NEGATION)) {
        String statement = Words.head(item.text(), LONGEST);
        guidance
            .inStatement(statement)
            .filter(term -> isDemanded(term.text(), statement))
            .filter(untold)
            .findFirst()
            .ifPresent(
                term -> found.add(new GuidanceOnly(caseId, item.id(), item.text(), term.text())));
      }
    }
    return found;
  }

  /** What must be there for a check to pass: of each list, any one text. */
  private static List<List<String>> demands(Check check) {
    var demands = new ArrayList<List<String>>();
    Consumer<@Nullable String> demand = text -> demands.add(Stream.ofNullable(text).toList());
    switch (check.rule()) {
      case TextRule.ContainsAny(List<String> texts) -> demands.add(texts);
      case TextRule.Matches(String pattern) -> demands.add(literals(pattern));
      case TraceRule.CommandRun(String pattern) -> demands.add(literals(pattern));
      case TraceRule.ToolUsed used when used.min() > 0 -> demand.accept(used.arguments());
      case FileRule.FileExists(String pattern, String containing) -> {
        demand.accept(pattern);
        demand.accept(containing);
      }
      default -> check.rule().answers().forEach(demand);
    }
    demand.accept(check.subject().file());
    return demands;
  }

  /** Roughly the text that each alternative of a pattern matches. */
  private static List<String> literals(String pattern) {
    String text =
        pattern
            .replaceAll("\\(\\?[a-z]*[:)]|\\\\b|(?<!\\\\)[()^$]", "")
            .replaceAll("\\\\s[*+]?|(?<!\\\\)\\.[*+]\\??", " ")
            .replaceAll("\\\\(\\W)", "$1");
    return List.of(text.split("\\|", -1));
  }

  private static boolean isDemanded(String term, String statement) {
    int at = statement.indexOf(term);
    String[] clauses = CLAUSE_END.split(statement.substring(0, at), -1);
    String before = clauses[clauses.length - 1];
    return !NOT_DEMANDED.matcher(before).find()
        && !OR_BEFORE.matcher(before).find()
        && !OR_AFTER.matcher(statement.substring(at + term.length())).lookingAt();
  }
}
