/** A copy of LangGraph in an application, with the parts of LangChain that recording needs. */
import { librariesOf, type Libraries } from "../loading/libraries";
import type { Library } from "../loading/library";

export interface Opened extends Library {
  libraries: Libraries;
  importCore<T>(subpath: string): Promise<T>;
}

export async function withLibraries(open: () => Promise<Library>): Promise<Opened> {
  const library = await open();
  const importCore = <T>(subpath: string): Promise<T> => library.importPackage<T>(`@langchain/core/${subpath}`);
  const libraries = await librariesOf({ ...library, importCore });
  await libraries.models();
  return { ...library, libraries, importCore };
}
