import { METHOD_METADATA } from '@nestjs/common/constants';
import { MetadataScanner, type ModulesContainer } from '@nestjs/core';
import { declarationOf } from './access';

/** The routes that do not say who may call them, each as `Controller.method`. */
export function undeclaredRoutes(modules: ModulesContainer): string[] {
  const isUndeclared = (method: object): boolean =>
    Reflect.hasMetadata(METHOD_METADATA, method) && declarationOf(method) === undefined;
  return [...modules.values()]
    .flatMap(({ controllers }) => [...controllers.values()])
    .flatMap(({ instance, name }) =>
      new MetadataScanner()
        .getAllMethodNames(Object.getPrototypeOf(instance) as object)
        .filter((method) => isUndeclared(Reflect.get(instance, method) as object))
        .map((method) => `${String(name)}.${method}`),
    );
}

export const undeclaredError = (routes: string): Error =>
  new Error(`Say with @OpenTo who may call ${routes}.`);
