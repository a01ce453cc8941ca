/** From the user's home. It has a folder of lasting data for each package. */
export const DATA_FOLDER = ".local/share/skillc";
