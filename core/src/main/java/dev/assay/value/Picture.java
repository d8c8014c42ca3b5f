package dev.assay.value;

/**
 * An image in a form that models take.
 *
 * @param path the file in the workspace that it shows
 * @param mediaType that of PNG, JPEG, GIF or WebP
 */
public record Picture(String path, String mediaType, String base64) {}
