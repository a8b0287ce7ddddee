import { isUuid } from '@mailroom/database';
import { CLASSIFICATIONS, isObject, type Validator } from '@mailroom/documents';
import { POLICY_ID, policyOf, type PolicyChange, type PolicySummary } from '@mailroom/reports';
import { ApiProperty, ApiPropertyOptional, ApiSchema } from '@nestjs/swagger';
import { IsArray, IsBoolean, IsIn, IsOptional } from 'class-validator';
import { Follows, IfGiven } from '../http/input';

const MAX_SNAPSHOTS = 100;
const DENIED = { type: String, isArray: true, enum: CLASSIFICATIONS };

@ApiSchema({ name: 'PolicySnapshot' })
class PolicySnapshot {
  @ApiProperty({ type: 'integer' }) version!: number;
  @ApiProperty() fingerprint!: string;
}

@ApiSchema({ name: 'DestinationSnapshot' })
class DestinationSnapshot {
  @ApiProperty({ format: 'uuid' }) id!: string;
  @ApiProperty({ type: 'integer' }) revision!: number;
}

@ApiSchema({ name: 'Compatibility', description: 'Earlier snapshots whose grants may still run.' })
class CompatibilityBody {
  @ApiProperty({ type: [PolicySnapshot] }) policies!: PolicySnapshot[];
  @ApiProperty({ type: [DestinationSnapshot] }) destinations!: DestinationSnapshot[];
}

@ApiSchema({ name: 'CompatibilityRule' })
class CompatibilityJson extends CompatibilityBody {
  @ApiProperty({ type: 'integer' }) version!: number;
}

type Pair = Record<string, unknown>;
const isPair = (value: unknown): value is Pair =>
  isObject(value) && Object.keys(value).length === 2;
const isListOf = (list: unknown, fits: (pair: Pair) => boolean): boolean =>
  Array.isArray(list) &&
  list.length <= MAX_SNAPSHOTS &&
  list.every((item) => isPair(item) && fits(item));
const isPolicy = ({ version, fingerprint }: Pair): boolean =>
  Number.isInteger(version) &&
  typeof fingerprint === 'string' &&
  /^sha256:[0-9a-f]{64}$/.test(fingerprint);
const isDestination = ({ id, revision }: Pair): boolean => isUuid(id) && Number.isInteger(revision);

const compatibilityRule: Validator = (rule) =>
  isPair(rule) && isListOf(rule.policies, isPolicy) && isListOf(rule.destinations, isDestination)
    ? undefined
    : 'must be null, or {"policies": [{"version", "fingerprint"}], "destinations": ' +
      `[{"id", "revision"}]} with up to ${MAX_SNAPSHOTS} of each`;

@ApiSchema({ name: 'ReportPolicyPatch' })
export class PolicyPatch implements PolicyChange {
  @ApiPropertyOptional({ description: 'Defers new reports.' })
  @IfGiven()
  @IsBoolean()
  hold?: boolean;

  @ApiPropertyOptional(DENIED)
  @IfGiven()
  @IsIn(CLASSIFICATIONS, { each: true })
  @IsArray()
  deniedClassifications?: string[];

  @ApiPropertyOptional({ type: CompatibilityBody, nullable: true })
  @IsOptional()
  @Follows(compatibilityRule)
  compatibility?: CompatibilityBody | null;
}

@ApiSchema({ name: 'ReportPolicy' })
export class PolicyJson {
  @ApiProperty() id!: string;
  @ApiProperty({ type: 'integer' }) version!: number;
  @ApiProperty() fingerprint!: string;
  @ApiProperty() hold!: boolean;
  @ApiProperty(DENIED) deniedClassifications!: string[];
  @ApiProperty({ type: CompatibilityJson, nullable: true })
  compatibility!: CompatibilityJson | null;
  @ApiProperty({ type: String, nullable: true }) changedBy!: string | null;
  @ApiProperty() changedAt!: Date;
}

export function policyJson(stored: PolicySummary): PolicyJson {
  const { changedBy, changedAt } = stored;
  return { id: POLICY_ID, ...policyOf(stored), changedBy, changedAt };
}
