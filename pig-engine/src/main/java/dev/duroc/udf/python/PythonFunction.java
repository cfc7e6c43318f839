package dev.duroc.udf.python;

import static java.util.Objects.requireNonNull;

import dev.duroc.udf.spec.UdfErrors;
import java.io.IOException;
import java.util.Map;
import org.apache.pig.EvalFunc;
import org.apache.pig.ResourceSchema;
import org.apache.pig.data.DataType;
import org.apache.pig.data.Tuple;
import org.apache.pig.impl.logicalLayer.FrontendException;
import org.apache.pig.impl.logicalLayer.schema.Schema;
import org.apache.pig.impl.logicalLayer.schema.Schema.FieldSchema;
import org.apache.pig.impl.util.Utils;
import org.apache.pig.scripting.jython.JythonUtils;
import org.jspecify.annotations.Nullable;
import org.python.core.Py;
import org.python.core.PyBaseCode;
import org.python.core.PyFunction;
import org.python.core.PyObject;

/** A Python function as an EvalFunc. */
final class PythonFunction extends EvalFunc<Object> {
  private final JythonInterpreter python;
  private final Map<String, PyFunction> script;
  private final PyFunction function;
  private final boolean hasNoParameters;

  PythonFunction(JythonInterpreter python, Map<String, PyFunction> script, String name) {
    this.python = python;
    this.script = script;
    this.function = requireNonNull(script.get(name));
    this.hasNoParameters =
        function.__code__ instanceof PyBaseCode code && code.co_argcount == 0 && !code.varargs;
  }

  @Override
  public @Nullable Object exec(Tuple input) throws IOException {
    PyObject[] arguments =
        hasNoParameters ? new PyObject[0] : JythonUtils.pigTupleToPyTuple(input).getArray();
    synchronized (python) {
      return JythonUtils.pythonToPig(python.call(function, arguments));
    }
  }

  @Override
  public @Nullable Schema outputSchema(@Nullable Schema input) {
    PyObject text = function.__findattr__("outputSchema");
    PyObject maker = function.__findattr__("outputSchemaFunction");
    try {
      if (text != null) {
        return widenFloats(Utils.getSchemaFromString(text.toString()));
      } else if (maker == null) {
        return null;
      }
      PyFunction schemaFunction = script.get(maker.toString());
      if (schemaFunction == null) {
        throw new UdfErrors.ScriptFailure("its script has no schema function `" + maker + "`");
      }
      Object made = python.call(schemaFunction, Py.java2py(input)).__tojava__(Object.class);
      if (made instanceof ResourceSchema resource) {
        return widenFloats(Schema.getPigSchema(resource));
      }
      return widenFloats(
          made instanceof Schema schema ? schema : Utils.getSchemaFromString(String.valueOf(made)));
    } catch (FrontendException e) {
      throw new UdfErrors.ScriptFailure(
          "its output schema is not valid: " + UdfErrors.line(e.getMessage()));
    }
  }

  /** Python's float is a double, which Pig passes on unchanged regardless of the schema. */
  private static Schema widenFloats(Schema schema) {
    for (FieldSchema field : schema.getFields()) {
      if (field.type == DataType.FLOAT) {
        field.type = DataType.DOUBLE;
      } else if (field.schema != null) {
        widenFloats(field.schema);
      }
    }
    return schema;
  }
}
