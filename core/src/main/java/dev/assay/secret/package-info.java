/** What counts as a secret, and how one is found and masked in bytes, text and records. */
@NullMarked
package dev.assay.secret;

import org.jspecify.annotations.NullMarked;
