import { ApiProperty, ApiSchema } from '@nestjs/swagger';

@ApiSchema({ name: 'TextPage' })
class TextPageJson {
  @ApiProperty({ type: 'integer' }) number!: number;
  @ApiProperty() text!: string;
  @ApiProperty({ enum: ['embedded', 'ocr'] }) source!: string;
}

@ApiSchema({ name: 'Text' })
export class TextJson {
  @ApiProperty({ type: [TextPageJson] }) pages!: TextPageJson[];
}
