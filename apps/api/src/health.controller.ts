import { Health } from '@mailroom/runtime';
import { Controller, Get, Res } from '@nestjs/common';
import {
  ApiOkResponse,
  ApiProperty,
  ApiSchema,
  ApiServiceUnavailableResponse,
} from '@nestjs/swagger';
import type { Response } from 'express';
import { OpenTo } from './access/access';

@ApiSchema({ name: 'Liveness' })
class LivenessJson {
  @ApiProperty({ enum: ['alive'] }) status!: string;
}

@ApiSchema({ name: 'Readiness' })
class ReadinessJson {
  @ApiProperty({ enum: ['starting', 'ready', 'waiting', 'draining'] }) status!: string;
  @ApiProperty({ type: [String] }) waitingFor!: string[];
}

@Controller()
export class HealthController {
  constructor(private readonly health: Health) {}

  @Get('healthz')
  @OpenTo('anyone', 'Ask whether the process lives')
  @ApiOkResponse({ type: LivenessJson, description: 'The process is alive.' })
  checkLiveness(): LivenessJson {
    return { status: 'alive' };
  }

  @Get('readyz')
  @OpenTo('anyone', 'Ask whether the database and storage are in reach')
  @ApiOkResponse({ type: ReadinessJson, description: 'It can take uploads.' })
  @ApiServiceUnavailableResponse({
    type: ReadinessJson,
    description: '`waitingFor` names what is down.',
  })
  checkReadiness(@Res() response: Response): void {
    const readiness = this.health.readiness();
    response.status(readiness.status === 'ready' ? 200 : 503).json(readiness);
  }
}
