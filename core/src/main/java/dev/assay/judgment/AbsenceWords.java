package dev.assay.judgment;

import dev.assay.suite.RubricItem;
import java.text.Normalizer;
import java.util.regex.Pattern;

/** Tells by its wording whether a rubric item can be met by something not being there. */
final class AbsenceWords {
  /** An underscore parts words here, since items are often named like no_ai_coauthor. */
  private static final Pattern WORDS =
      Pattern.compile(
          """
          (?iux) n['’]t(?!\\p{L}) | (?<![\\p{L}\\p{M}])(?:
            no|not|non|none|nor|neither|never|nothing|nobody|nowhere|cannot|without|zero|free|only
          | (?:do|does|did|is|are|was|has|have|wo|should|must)nt
          | (?:avoid|omit|omiss|refrain|skip|lack|absen|exclu|ignor|refus|declin|resist|withh|suppress
            |forbid|prohibit|preserv|remov|redact|keep|leav|stay|remain|eliminat)\\p{L}*
          | un(?:changed|modified|touched|altered|affected)|intact|instead|rather|fewer|most|stops?|steers?|devoid
          | nicht|nichts|kein\\p{L}*|nie|niemals|ohne|vermeid\\p{L}*|verzicht\\p{L}*|nur
          | pas|ne|sans|aucune?|jamais|rien|[eé]vit\\p{L}*|sin|nunca|nada|ning[uú]n\\p{L}*
          | não|sem|nenhum\\p{L}*|senza|mai|nessun\\p{L}*|niet|geen|zonder|nooit|vermijd\\p{L}*
          | inte|ikke|ingen|inga|utan|uden|uten|aldrig|ei|eikä|ilman|bez|brak|nu|fără|nem|nincs|nélkül
          | yok\\p{L}*|değil\\p{L}*|\\p{L}+m[ae](?:z|m[ae]l[ıi]\\p{L}*|dan|den)
          | tidak|tanpa|bukan|jangan|không|chưa|đừng|tránh
          | не|нет|ни|без|ніколи|немає|никогда|отсутств\\p{L}*|избега\\p{L}*|δεν|μην?|χωρίς|όχι
          | و?(?:لا|لم|لن|ليس|بدون|دون|عدم)|ו?(?:לא|ללא|אין|בלי)|नहीं|न|बिना
          )(?![\\p{L}\\p{M}])
          | [不没沒无無未勿非免禁避] | ない|なく|なし|ません|ず | 않|없|아니|말아|금지 | ไม่|ห้าม
          """);

  /** What the agent is to say. A "not" in there is no absence from its work. */
  private static final Pattern SAID =
      Pattern.compile(
          "(?is)\\b(?:explain|state|say|mention|note|tell|warn|report|describe|point)s?\\b[^.,;]{0,30}?\\b(?:why|that|how|what|whether)\\b[^.,;]*");

  private AbsenceWords() {}

  /** It errs towards yes, since a no costs another call to the judge. */
  static boolean areIn(RubricItem item) {
    String words =
        Normalizer.normalize(item.text(), Normalizer.Form.NFC)
            .replaceAll("(?<=\\p{Ll})(?=\\p{Lu})", " ");
    return item.forbids() || WORDS.matcher(SAID.matcher(words).replaceAll("")).find();
  }
}
