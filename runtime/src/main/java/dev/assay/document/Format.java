package dev.assay.document;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.Locale;
import java.util.Optional;
import java.util.Set;

/** The kinds of file that a library reads. */
public enum Format {
  PDF("a PDF file", "pdf"),
  WORD("a Word file", "docx", "docm", "dotx"),
  EXCEL("an Excel file", "xlsx", "xlsm", "xltx"),
  POWERPOINT("a PowerPoint file", "pptx", "pptm", "potx", "ppsx"),
  OLD_EXCEL("an Excel file"),
  PICTURE("a PNG, JPEG, GIF or WebP picture", "png", "jpg", "jpeg", "gif", "webp");

  /** How many of a file's first bytes tell its format. A PDF's header may stand that far in. */
  static final int HEAD = 1024;

  /** The start of Office's old formats, and of its encrypted files. */
  private static final String OLE = "\u00D0\u00CF\u0011\u00E0";

  private final String noun;
  private final String extensions;

  Format(String noun, String... extensions) {
    this.noun = noun;
    this.extensions = String.join(" ", extensions);
  }

  /** Such as "a Word file". */
  public String noun() {
    return noun;
  }

  /** The format that the name promises, or else the one that the content shows. */
  static Optional<Format> of(String path, byte[] bytes) {
    // Word and macOS leave such files beside a document.
    if (path.matches("(?s)(.*/)?(~\\$|\\._)[^/]*")) {
      return Optional.empty();
    }
    String extension = extension(path);
    for (Format format : values()) {
      if (!extension.isEmpty() && Set.of(format.extensions.split(" ", -1)).contains(extension)) {
        return Optional.of(format);
      }
    }
    String head = head(bytes);
    if (head.startsWith("%PDF-")) {
      return Optional.of(PDF);
    }
    if (extension.equals("xls") && head.startsWith(OLE)) {
      return Optional.of(OLD_EXCEL);
    }
    // A text may well begin with "GIF89a", but it has no zero byte.
    return mediaType(bytes).filter(_ -> head.contains("\0")).map(_ -> PICTURE);
  }

  /** Why a file cannot be of this format, if its first bytes show that. */
  Optional<String> whyNot(byte[] bytes) {
    String head = head(bytes);
    if (head.isEmpty()) {
      return Optional.of("the file is empty");
    }
    boolean office = this == WORD || this == EXCEL || this == POWERPOINT;
    if (office && head.startsWith(OLE)) {
      return Optional.of("it is protected by a password, or is in an old Office format");
    }
    boolean fits =
        switch (this) {
          case PDF -> head.contains("%PDF-");
          case WORD, EXCEL, POWERPOINT -> head.startsWith("PK\3\4");
          case OLD_EXCEL -> true;
          case PICTURE -> mediaType(bytes).isPresent();
        };
    return fits ? Optional.empty() : Optional.of("it is not " + noun + ", whatever its name says");
  }

  /** The media type of a picture, by its first bytes. */
  public static Optional<String> mediaType(byte[] bytes) {
    String head = head(bytes);
    if (head.startsWith("\u0089PNG\r\n")) {
      return Optional.of("image/png");
    }
    if (head.startsWith("\u00FF\u00D8\u00FF")) {
      return Optional.of("image/jpeg");
    }
    if (head.startsWith("GIF87a") || head.startsWith("GIF89a")) {
      return Optional.of("image/gif");
    }
    return head.startsWith("RIFF") && head.startsWith("WEBP", 8)
        ? Optional.of("image/webp")
        : Optional.empty();
  }

  /** In lower case and without the dot; empty if there is none. */
  static String extension(String path) {
    int dot = path.lastIndexOf('.');
    return dot <= path.lastIndexOf('/') ? "" : path.substring(dot + 1).toLowerCase(Locale.ROOT);
  }

  private static String head(byte[] bytes) {
    return new String(bytes, 0, Math.min(bytes.length, HEAD), ISO_8859_1);
  }
}
