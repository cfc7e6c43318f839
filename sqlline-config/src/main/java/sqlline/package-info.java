/**
 * One class in sqlline's own package, to reach the few members that sqlline keeps to itself.
 *
 * <p>Depends on no part of Duroc.
 */
package sqlline;
