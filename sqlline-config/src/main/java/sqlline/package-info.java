/** One class in sqlline's own package, which exposes a few of its package-private members. */
@NullMarked
package sqlline;

import org.jspecify.annotations.NullMarked;
