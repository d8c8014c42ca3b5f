package dev.assay.value;

/**
 * An image in a form that models take.
 *
 * @param path the file in the workspace that it shows
 * @param mediaType that of PNG, JPEG, GIF or WebP
 */
public record Picture(String path, String mediaType, String base64) {
  /** The words that go before the picture at an index, when several are attached to a message. */
  public static String label(int index) {
    return "Picture " + (index + 1) + ":";
  }
}
