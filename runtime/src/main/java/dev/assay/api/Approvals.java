package dev.assay.api;

import dev.assay.suite.Access;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * What the user has agreed to, and how they are asked for the rest. With nobody to ask, further
 * access is refused, none of the user's files is changed, and a run goes on as far as its budget
 * allows.
 *
 * @param access the most that an agent may do without a question
 * @param assumeYes whether to go on without the questions that are not about access, as with {@code
 *     --yes}
 * @param asker gives the user's answer; null if nobody can be asked
 */
public record Approvals(Access access, boolean assumeYes, @Nullable Predicate<Question> asker) {
  public static final Approvals READ_ONLY = new Approvals(Access.READ, false, null);

  /** Agents may edit files in their copy of the fixture. */
  public static final Approvals WRITE = new Approvals(Access.WRITE, false, null);

  /** They may also run commands, in a sandbox. */
  public static final Approvals SHELL = new Approvals(Access.SHELL, false, null);

  /** These approvals, with someone to ask. */
  public Approvals asking(Predicate<Question> user) {
    return new Approvals(access, assumeYes, user);
  }

  public boolean canAsk() {
    return asker != null;
  }

  /** Asks; the answer is no if nobody can be asked. */
  public boolean ask(Question.Kind kind, String text) {
    return asker != null && asker.test(new Question(kind, text));
  }

  /**
   * Asks, unless the user has agreed beforehand or cannot be asked. The answer is then the usual
   * one.
   */
  public boolean confirm(Question.Kind kind, String text, boolean usual) {
    return (assumeYes || !canAsk()) ? usual : ask(kind, text);
  }
}
