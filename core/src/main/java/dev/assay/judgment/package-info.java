/** What a judge is shown, and how its reply is verified. */
@NullMarked
package dev.assay.judgment;

import org.jspecify.annotations.NullMarked;
