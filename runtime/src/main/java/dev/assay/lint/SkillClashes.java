package dev.assay.lint;

import static java.util.stream.Collectors.toSet;

import dev.assay.load.Discovery;
import dev.assay.suite.Skill;
import dev.assay.value.Problems;
import dev.assay.value.Unicode;
import dev.assay.value.Words;
import java.nio.file.Path;
import java.text.Normalizer;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds the skills that an agent could not tell apart, by their names or their descriptions. */
public final class SkillClashes {
  /** The share of two descriptions' terms that both must have. Related skills reach about 0.4. */
  private static final double ALIKE = 0.6;

  /** A word or, in a script that has no spaces, any two characters in a row. */
  private static final Pattern TERM =
      Pattern.compile(
          "("
              + Unicode.SPACED_WORD
              + "++)|(?=(["
              + Unicode.WORD
              + "&&[^"
              + Unicode.SPACED_WORD
              + "]]{2})).");

  private SkillClashes() {}

  public static void check(List<Skill> skills, Problems problems) {
    names(skills, problems);
    descriptions(skills.stream().filter(skill -> !skill.userOnly()).toList(), problems);
  }

  /**
   * Some agents go by the folder's name and some by the front matter's, and some disks ignore case.
   */
  private static void names(List<Skill> skills, Problems problems) {
    var holders = new HashMap<List<String>, Skill>();
    for (Skill skill : skills) {
      String plugin = pluginOf(skill);
      boolean reported = false;
      for (String name : List.of(skill.name(), folderName(skill))) {
        Skill first = holders.putIfAbsent(List.of(plugin, folded(name)), skill);
        if (first != null && !first.folder().equals(skill.folder()) && !reported) {
          reported = true;
          problems.warn(
              skill.positionOf("name"),
              (name.equals(skill.name()) ? "the name " : "the folder's name ")
                  + Words.quote(name)
                  + " clashes with "
                  + (folded(first.name()).equals(folded(name)) ? "the name" : "the folder's name")
                  + " of the skill at "
                  + first.positionOf("name"),
              "An agent that has both may see only one. Rename one of them.");
        }
      }
    }
  }

  /**
   * Each skill is set against the earlier one that is most like it, so that N copies give N - 1
   * findings.
   */
  private static void descriptions(List<Skill> skills, Problems problems) {
    List<Set<String>> terms =
        skills.stream().map(skill -> terms(skill.setting("description"))).toList();
    for (int i = 0; i < skills.size(); i++) {
      int nearest = 0;
      double most = 0;
      for (int j = 0; j < i; j++) {
        double share = overlap(terms.get(i), terms.get(j));
        if (share > most) {
          nearest = j;
          most = share;
        }
      }
      if (most >= ALIKE) {
        Skill other = skills.get(nearest);
        problems.warn(
            skills.get(i).positionOf("description"),
            "the description of "
                + skills.get(i).name()
                + " is nearly the same as that of "
                + other.name()
                + ", at "
                + other.positionOf("description")
                + " ("
                + Words.percent(most)
                + " of their words)",
            "An agent chooses by it, so say when each is the one. `assay triggers` on their folder"
                + " shows who takes whose queries.");
      }
    }
  }

  static Set<String> terms(String text) {
    return TERM.matcher(folded(text))
        .results()
        .map(term -> term.group(1) != null ? term.group(1) : term.group(2))
        .collect(toSet());
  }

  /** The Jaccard index, and 0 if there are no terms. */
  static double overlap(Set<String> one, Set<String> other) {
    long both = one.stream().filter(other::contains).count();
    return both == 0 ? 0 : (double) both / (one.size() + other.size() - both);
  }

  /** A plugin's skills have its name before theirs. Empty for a skill that is in none. */
  private static String pluginOf(Skill skill) {
    return Stream.iterate(Path.of(skill.folder()), Objects::nonNull, Path::getParent)
        .filter(Discovery::isPlugin)
        .findFirst()
        .map(Path::toString)
        .orElse("");
  }

  private static String folderName(Skill skill) {
    return String.valueOf(Path.of(skill.folder()).getFileName());
  }

  private static String folded(String text) {
    return Normalizer.normalize(text, Normalizer.Form.NFKC).toLowerCase(Locale.ROOT);
  }
}
