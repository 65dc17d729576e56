package org.hpcsite.files;

import com.fasterxml.jackson.databind.JsonNode;
import java.lang.reflect.RecordComponent;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Finds what a file left out: Jackson would read a missing field as null or zero. */
final class RequiredFields {
  private RequiredFields() {}

  /** Returns the path of the first null in a record component that is not {@code @Nullable}. */
  static Optional<String> firstMissing(Object value, JsonNode json, String path) {
    if (value instanceof Record record) {
      return json.isObject() ? inRecord(record, json, path) : Optional.empty();
    }
    Map<String, @Nullable Object> children = new LinkedHashMap<>();
    if (value instanceof List<?> list) {
      list.forEach(item -> children.put(String.valueOf(children.size()), item));
    } else if (value instanceof Map<?, ?> map) {
      map.forEach((key, item) -> children.put(String.valueOf(key), item));
    }
    for (Map.Entry<String, @Nullable Object> child : children.entrySet()) {
      String key = child.getKey();
      JsonNode node = json.isArray() ? json.path(Integer.parseInt(key)) : json.path(key);
      Object item = child.getValue();
      Optional<String> missing =
          item == null ? Optional.of(path + key) : firstMissing(item, node, path + key + ".");
      if (missing.isPresent()) {
        return missing;
      }
    }
    return Optional.empty();
  }

  private static Optional<String> inRecord(Record record, JsonNode json, String path) {
    for (RecordComponent component : record.getClass().getRecordComponents()) {
      String name = component.getName();
      Object item = read(record, component);
      Optional<String> missing;
      if (item == null || (component.getType().isPrimitive() && !json.hasNonNull(name))) {
        boolean optional = component.getAnnotatedType().isAnnotationPresent(Nullable.class);
        missing = optional ? Optional.empty() : Optional.of(path + name);
      } else {
        missing = firstMissing(item, json.path(name), path + name + ".");
      }
      if (missing.isPresent()) {
        return missing;
      }
    }
    return Optional.empty();
  }

  private static @Nullable Object read(Record record, RecordComponent component) {
    try {
      var accessor = component.getAccessor();
      accessor.setAccessible(true);
      return accessor.invoke(record);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("Cannot read " + component, e);
    }
  }
}
