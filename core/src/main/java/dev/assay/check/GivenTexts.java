package dev.assay.check;

import dev.assay.suite.Simulation;
import dev.assay.suite.Task;
import dev.assay.suite.User;
import dev.assay.value.Utf8;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What an agent is given besides the guidance under test, for finding a term in it. */
public final class GivenTexts {
  /** The most bytes of files that are read. What lies beyond them may hold anything. */
  private static final long MOST_BYTES = 16 << 20;

  private static final Pattern DOCUMENT = Pattern.compile("(?is).*\\.(pdf|docx|xls[xm]|pptx)");
  private static final Pattern NOT_A_WORD = Pattern.compile("[^\\p{L}\\p{N}]+");

  private final StringBuilder words = new StringBuilder(" ");
  private long bytes;
  private boolean whole = true;

  /**
   * All that a case tells the agent: its task, what its user says or knows, its variables and its
   * simulated tools.
   */
  public static GivenTexts of(Task task) {
    var given = new GivenTexts().add(task.text()).add(task.env().toString());
    task.dialogue().turns().forEach(given::add);
    Optional.ofNullable(task.dialogue().onQuestion())
        .filter(_ -> !task.dialogue().automatic())
        .ifPresent(given::add);
    Stream.ofNullable(task.user()).flatMap(User::texts).forEach(given::add);
    Simulation simulation = task.simulation();
    if (simulation != null) {
      given.add(simulation.toString());
      given.whole = simulation.server() == null;
    }
    return given;
  }

  public GivenTexts add(String text) {
    words.append(plain(text)).append(" . ");
    return this;
  }

  /** Adds a file's path, and says whether its content is to be added too. */
  public boolean addFile(String path, long size) {
    add(path);
    boolean readable = !DOCUMENT.matcher(path).matches() && bytes + size <= MOST_BYTES;
    bytes += readable ? size : 0;
    whole &= readable;
    return readable;
  }

  public void addContent(byte[] content) {
    Utf8.decode(content).ifPresent(this::add);
  }

  /** Notes that the agent gets something that cannot be read here. */
  public void addUnknown() {
    whole = false;
  }

  /** Whether the term is here, however it is spelt, or could be in what was not read. */
  boolean mayHold(GuidanceTerms.Term term) {
    // An agent that is asked for a "schema report" may well call it schema-report.md.
    String sought = term.ofGuidance() ? term.text() : term.text().replaceFirst("\\.[a-z]+$", "");
    return (!whole && !term.ofGuidance()) || words.indexOf(" " + plain(sought) + " ") >= 0;
  }

  /** The words of a text in lower case, with one space between them. */
  public static String plain(String text) {
    return NOT_A_WORD.matcher(text.toLowerCase(Locale.ROOT)).replaceAll(" ").strip();
  }
}
