/** The conversations that agent CLIs save: finding them, reading them, and their starting files. */
@NullMarked
package dev.assay.conversation;

import org.jspecify.annotations.NullMarked;
