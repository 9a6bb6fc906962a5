import { startPanel } from './panel.js';
import { startPointer } from './pointer.js';
import { startSession } from './session.js';
import { startStage } from './stage.js';
import { startUploads } from './upload.js';

startStage();
startPanel();
startPointer();
startUploads();
startSession();
