/** One class in sqlline's own package, which exposes a few of its package-private members. */
package sqlline;
