package dev.duroc.builtin.template;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * An expression of SQL in each dialect that has one. In a template, {@code $0} is the first operand
 * and {@code {DOUBLE}} the dialect's name for that type of Pig's. Operands get parentheses where
 * they need them. A template never holds a user's text.
 *
 * @param operands the forms that make this one's operands of the arguments, or none if the
 *     arguments are its operands
 */
public record SqlTemplate(Map<TargetDialect, String> templates, List<SqlTemplate> operands) {
  /** What no dialect can say. */
  public static final SqlTemplate NONE = new SqlTemplate(Map.of(), List.of());

  /** A form that is the same in every dialect, until {@link #in} says otherwise. */
  public static SqlTemplate of(String template) {
    return NONE.in(template, TargetDialect.values());
  }

  public SqlTemplate in(String template, TargetDialect... dialects) {
    Map<TargetDialect, String> changed = new HashMap<>(templates);
    for (TargetDialect dialect : dialects) {
      changed.put(dialect, template);
    }
    return new SqlTemplate(changed, operands);
  }

  public SqlTemplate notIn(TargetDialect... dialects) {
    Map<TargetDialect, String> changed = new HashMap<>(templates);
    changed.keySet().removeAll(Arrays.asList(dialects));
    return new SqlTemplate(changed, operands);
  }

  /** This form, of what some others make of the arguments. */
  public SqlTemplate over(SqlTemplate... inner) {
    return new SqlTemplate(templates, List.of(inner));
  }
}
