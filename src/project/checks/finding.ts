/** Something that `check` found. */
export interface CheckFinding {
  /** `load`, `syntax`, `variable`, `input`, `language`, `schema`, `select`, `config`, `lock`, `wording`, `contract` or `version`. */
  readonly kind: string;
  /** Null for a fault of the config or of a whole pack. */
  readonly preset: string | null;
  readonly message: string;
}
