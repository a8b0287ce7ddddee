import { Health } from '@mailroom/runtime';
import { Controller, Get, Res } from '@nestjs/common';
import { ApiOkResponse, ApiServiceUnavailableResponse } from '@nestjs/swagger';
import type { Response } from 'express';
import { NeedsNoKey } from './access/access';

@Controller()
@NeedsNoKey()
export class HealthController {
  constructor(private readonly health: Health) {}

  @Get('healthz')
  @ApiOkResponse({ description: 'The process is alive.' })
  checkLiveness(): { status: string } {
    return { status: 'alive' };
  }

  @Get('readyz')
  @ApiOkResponse({ description: 'It can take uploads.' })
  @ApiServiceUnavailableResponse({ description: '`waitingFor` names what is down.' })
  checkReadiness(@Res() response: Response): void {
    const readiness = this.health.readiness();
    response.status(readiness.status === 'ready' ? 200 : 503).json(readiness);
  }
}
