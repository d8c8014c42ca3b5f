package dev.assay.judgment;

import dev.assay.judgment.JudgeEvidence.Part;
import dev.assay.judgment.JudgeEvidence.Room;
import dev.assay.value.Picture;
import dev.assay.value.Words;
import java.util.ArrayList;
import java.util.List;

/** Shortens one attempt's evidence to the room that it has, and notes each cut. */
final class EvidenceFitter {
  /** The characters that are left of any part, however many parts there are. */
  private static final int SHORTEST_PART = 100;

  private final List<String> shortened = new ArrayList<>();
  private int pictures;
  private long pictureChars;

  /** The characters that inputs may take. They are paid for in every judgment, so they get few. */
  static int forInputs(Room room) {
    return room.chars() * 3 / 20;
  }

  JudgeEvidence fit(ShownInputs.Chosen inputs, List<Part> work, QuoteCheck quotes, Room room) {
    List<Part> shortInputs = within(inputs.parts(), forInputs(room));
    List<Part> shortWork = within(work, room.chars() - (int) size(shortInputs, Integer.MAX_VALUE));
    // The agent's own pictures come before those that it was given.
    List<Part> fittedWork = shortWork.stream().map(part -> admit(part, room)).toList();
    List<Part> fittedInputs = shortInputs.stream().map(part -> admit(part, room)).toList();
    return new JudgeEvidence(fittedInputs, inputs.ofCase(), fittedWork, quotes, shortened);
  }

  private Part admit(Part part, Room room) {
    Picture picture = part.picture();
    if (picture == null) {
      return part;
    }
    if (pictures == room.pictures()
        || pictureChars + picture.base64().length() > room.pictureChars()) {
      return part.withoutPicture("one request holds no more pictures");
    }
    pictures++;
    pictureChars += picture.base64().length();
    return part;
  }

  /** Cuts the longest parts to the greatest length at which the whole fits. */
  private List<Part> within(List<Part> parts, int chars) {
    int fits = SHORTEST_PART;
    for (int step = Integer.highestOneBit(Math.max(1, chars)); step > 0; step /= 2) {
      fits += size(parts, fits + step) <= chars ? step : 0;
    }
    int most = fits;
    return parts.stream().map(part -> cut(part, most)).toList();
  }

  private static long size(List<Part> parts, int most) {
    return parts.stream().mapToLong(part -> Math.min(most, part.text().length())).sum();
  }

  /** Takes the middle out of a part that is too long. */
  Part cut(Part part, int most) {
    String text = part.text();
    if (text.length() <= most) {
      return part;
    }
    String gap = (text.length() - most) + " characters left out";
    note(part.title() + ": " + gap);
    return part.withText(
        Words.head(text, most / 2) + "\n[" + gap + "]\n" + Words.tail(text, most / 2));
  }

  void note(String cut) {
    shortened.add(cut);
  }
}
