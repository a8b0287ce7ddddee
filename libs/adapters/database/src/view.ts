import { EntitySchema, type EntitySchemaColumnOptions } from 'typeorm';
import { sqlName, sqlType, type RowOf, type Shape, type SqlType } from './shape';

const COLUMN_TYPES: Record<SqlType, EntitySchemaColumnOptions['type']> = {
  uuid: String,
  text: String,
  json: String,
  integer: Number,
  bigint: Number,
  boolean: Boolean,
  timestamp: Date,
};

/** A read-only TypeORM entity over a view that the migrations define. */
export function defineView<const Columns extends Shape>(
  name: string,
  columns: Columns,
): EntitySchema<RowOf<Columns>> {
  const entries = Object.entries(columns).map(([property, field]) => [
    property,
    { name: sqlName(property), type: COLUMN_TYPES[sqlType(field)] },
  ]);
  return new EntitySchema({
    name,
    tableName: name,
    type: 'view',
    columns: Object.fromEntries(entries) as Record<keyof Columns, EntitySchemaColumnOptions>,
  });
}
