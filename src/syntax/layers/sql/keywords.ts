const words = (list: string): ReadonlySet<string> => new Set(list.trim().split(/\s+/));

/** Never a name, unless quoted. */
export const RESERVED = words(`
  all and any as asc between by case collate conflict cross default delete desc distinct do else end escape except
  exists false fetch for from full group having ilike in inner insert intersect into is join lateral left like limit
  natural not nothing null offset on only or order outer over partition recursive regexp returning right select set
  similar some straight_join table then to true union update using values when where window with
`);

/** Words of some dialect that may also be columns. They are linked where a table has them, and never missed. */
export const SOFT = words(`
  abort against array asymmetric at binary boolean both century constraint ctid cube current current_date
  current_schema current_time current_timestamp current_user date day days decade delayed div doy dow duplicate epoch
  filter first following force glob grouping groups high_priority hour hours ignore index indexed interval isnull
  isodow key language last leading localtime localtimestamp locked low_priority match matched materialized merge
  microsecond microseconds milliseconds minute minutes mod mode month months next no notnull nowait nulls of oid
  ordinality others output overriding percent preceding precision quarter range replace rlike rollback rollup row rowid
  rownum rows second seconds separator session_user sets share skip sql_calc_found_rows sysdate system ties time
  timestamp top trailing truncate unbounded unknown user value varying week within without xmax xmin xor year years
  zone _rowid_
`);
